/* Patterns in and out: opening, pasting and exporting. */

import { Signal } from "../core/signal.js";
import { t } from "../i18n/index.js";
import { field, select, toggle } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { theme } from "../ui/preferences.js";
import { attempt, toast } from "../ui/toast.js";
import { saveFile } from "../ui/transfer.js";

/** @import {Page} from "./main.js" */

/** The API's name for each, its own, and its extension. */
const FORMATS = [
  ["rle", "RLE (Golly, LifeViewer)", "rle"],
  ["cells", "Plaintext", "cells"],
  ["life106", "Life 1.06", "lif"],
  ["mc", "Macrocell", "mc"],
  ["json", "JSON", "json"],
  ["png", "PNG", "png"],
  ["svg", "SVG", "svg"],
];

/**
 * An editor's file replaces the board. A painter, who may not do that, gets it as a ghost.
 * @type {(page: Page, file: File) => Promise<void>}
 */
export async function openFile({ session, editor }, file) {
  if (!session.may("editor")) {
    if (session.mayEdit()) {
      await attempt(async () => editor.holdText(await file.text()));
    }
  } else if ((await attempt(() => session.load(file))) !== null) {
    toast(t("file.loaded", { name: file.name }));
    await editor.fit();
  }
}

/**
 * Ctrl+V needs no dialog; a finger does.
 * @param {Page} page
 */
export function openPaste({ session, editor }) {
  const text = h("textarea",
    { rows: 7, required: true, spellcheck: "false", placeholder: "bo$2bo$3o!" });
  const replaces = new Signal(false);
  const submit = () => (replaces.value
    ? session.load(text.value).then(() => editor.fit())
    : editor.holdText(text.value));
  openForm(
    { title: t("command.paste"), action: t("paste.action"), submit },
    field(t("paste.text"), text, t("paste.hint")),
    session.may("editor") && toggle(t("paste.replace"), replaces),
  );
}

/** @param {Page} page */
export function openExport({ session, editor }) {
  const choice = select(FORMATS.map(([format, label]) => [format, label]));
  const box = editor.selection.value;

  async function submit() {
    const [format, , extension] = FORMATS[choice.selectedIndex];
    const look = ["png", "svg"].includes(format) ? { theme: theme.value } : {};
    const { content } = await session.read("/board", { format, ...look, ...box });
    saveFile(content, `${session.state.name}.${extension}`);
  }

  openForm(
    { title: t("command.export"), action: t("download"), submit },
    field(t("export.format"), choice, box ? t("export.selection") : t("export.board")),
  );
}
