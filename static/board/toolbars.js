/* The tools, the zoom, and the bars that come with a ghost or a selection. */

import { number, t } from "../i18n/index.js";
import { button, iconButton, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { commandIcon } from "./commands.js";

/** @import {Page} from "./main.js" */

const TOOLS = /** @type {const} */ (["move", "draw", "erase", "select"]);
const TURNS = /** @type {const} */ (["anticlockwise", "clockwise", "flipX", "flipY"]);
const MODES = /** @type {const} */ (["or", "copy", "xor"]);

/** @param {Page} page */
export function toolRail(page) {
  const { editor, session } = page;
  return h("div", { class: "card bar tools", role: "group", "aria-label": t("tools") },
    TOOLS.map((tool) =>
      commandIcon(page, tool, { "aria-pressed": () => editor.tool.value === tool })),
    h("hr", { hidden: () => !session.may("painter") }),
    commandIcon(page, "undo"),
    commandIcon(page, "redo"));
}

/** @param {Page} page */
export function zoomBar(page) {
  const { editor, stage } = page;
  return h("div", { class: "zoom" },
    h("span", { class: "position", hidden: () => !stage.pointer.value },
      () => `${editor.aim.x}, ${editor.aim.y}`),
    h("div", { class: "card bar", role: "group", "aria-label": t("zoom") },
      commandIcon(page, "zoomIn", { class: "icon-button roomy-only" }),
      commandIcon(page, "zoomOut", { class: "icon-button roomy-only" }),
      commandIcon(page, "fit")));
}

/** @param {Page} page */
export function ghostBar(page) {
  const { editor } = page;
  const mode = select(MODES.map((each) => [each, t(`mode.${each}`)]), {
    "aria-label": t("mode"),
    onchange: () => (editor.mode.value = MODES[mode.selectedIndex]),
  });
  return h("div", { class: "card bar context", hidden: () => !editor.ghost.value },
    TURNS.map((turn) => commandIcon(page, turn)),
    mode,
    button(t("ghost.place"), () => editor.place(), { class: "button primary" }),
    commandIcon(page, "escape"));
}

/** @param {Page} page */
export function selectionBar(page) {
  const { editor, tab } = page;
  const size = () => {
    const box = editor.selection.value;
    return box && `${number(box.width)} × ${number(box.height)}`;
  };
  return h("div", { class: "card bar context", hidden: () => !editor.selection.value },
    h("span", { class: "size roomy-only" }, size),
    commandIcon(page, "copy"),
    commandIcon(page, "cut"),
    commandIcon(page, "clear"),
    commandIcon(page, "soup"),
    commandIcon(page, "clockwise"),
    commandIcon(page, "flipX"),
    commandIcon(page, "flipY", { class: "icon-button roomy-only" }),
    iconButton("lab", t("lab.study"), () => (tab.value = "lab")),
    commandIcon(page, "escape"));
}
