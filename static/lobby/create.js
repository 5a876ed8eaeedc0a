/* Making a board from a preset. */

import { shapeOf, shapeOfApgcode } from "../core/shape.js";
import { nameOf, t } from "../i18n/index.js";
import { rememberKey, serverApi, sessionApi } from "../net/access.js";
import { boardUrl } from "../net/api.js";
import { author } from "../ui/author.js";
import { field, select } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon, shapePicture } from "../ui/icons.js";
import { quietly } from "../ui/toast.js";

/** @import {Pattern} from "../core/types.js" */

/** @typedef {keyof typeof PRESETS} PresetName */

/**
 * @typedef {object} Preset
 * @property {() => Element} picture
 * @property {(file?: File) => {fields?: HTMLElement, settings?: () => object, file?: () => File | undefined}} begin
 */

const GUEST_ROLES = /** @type {const} */ (["editor", "painter", "viewer", "none"]);

/** @type {(rows: string) => Element} */
const drawn = (rows) => shapePicture(shapeOf(rows.split(" ").flatMap((row, y) =>
  [...row].flatMap((mark, x) => (mark === "o" ? [/** @type {[number, number]} */ ([x, y])] : [])))));

function libraryChoice() {
  const choice = select([["gosper-glider-gun", nameOf({ name: "Gosper glider gun" })]]);
  serverApi().get("/patterns", { limit: 60 }).then(({ patterns }) => choice.append(...patterns
    .filter((/** @type {Pattern} */ { id }) => id !== choice.value)
    .map((/** @type {Pattern} */ pattern) => new Option(nameOf(pattern), pattern.id))), quietly);
  return {
    fields: field(t("create.pattern"), choice),
    settings: () => ({
      title: choice.selectedOptions[0].text,
      running: true,
      speed: 20,
      edits: [{ op: "place", pattern: choice.value }],
    }),
  };
}

/** @param {File} [dropped] */
function fileChoice(dropped) {
  const input = h("input", { type: "file", required: true });
  const file = () => dropped ?? input.files?.[0];
  return {
    fields: dropped ? h("p", {}, dropped.name) : field(t("create.file"), input, t("paste.hint")),
    settings: () => ({ title: file()?.name }),
    file,
  };
}

const SOUP = {
  running: true,
  speed: 30,
  edits: [{ op: "soup", box: { x: -48, y: -32, width: 96, height: 64 }, density: 0.37 }],
};

/** @satisfies {Record<string, Preset>} */
const PRESETS = {
  empty: { picture: () => icon("draw"), begin: () => ({}) },
  torus: {
    picture: () => shapePicture(shapeOfApgcode("xs8_6996")),
    begin: () => ({ settings: () => ({ rule: "B3/S23:T50,50" }) }),
  },
  soup: { picture: () => drawn("o.oo. .oo.o oo..o .o.oo o.oo."), begin: () => ({ settings: () => SOUP }) },
  library: { picture: () => drawn(".o. ..o ooo"), begin: libraryChoice },
  file: { picture: () => icon("upload"), begin: fileChoice },
};

/**
 * A file that cannot be read leaves no empty board behind.
 * @type {(settings: object, file?: File) => Promise<void>}
 */
async function create(settings, file) {
  const { name, owner_key: key } = await serverApi().send("POST", "/sessions", settings);
  const api = sessionApi(name, key, () => author.value);
  if (file) {
    await api.send("PUT", "/board", file).catch(async (error) => {
      await api.send("DELETE", "");
      throw error;
    });
  }
  rememberKey(name, key);
  location.assign(boardUrl(name));
}

/** @type {(preset: PresetName, dropped?: File) => void} */
export function openCreate(preset, dropped) {
  /** @type {ReturnType<Preset["begin"]>} */
  const { fields, settings, file } = PRESETS[preset].begin(dropped);
  const title = h("input", { placeholder: t("optional") });
  const name = h("input", {
    placeholder: t("optional"),
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const guest = select(GUEST_ROLES.map((role) => [role, t(`may.${role}`)]));

  const submit = () => create({
    ...settings?.(),
    ...(title.value && { title: title.value }),
    ...(name.value && { name: name.value }),
    guest: guest.value,
  }, file?.());

  openForm({ title: t(`preset.${preset}`), action: t("create"), submit },
    fields,
    field(t("settings.title"), title),
    field(t("create.name"), name, t("create.nameHint")),
    field(t("share.guests"), guest));
}

export function presetList() {
  const names = /** @type {PresetName[]} */ (Object.keys(PRESETS));
  return h("ul", { class: "presets" }, names.map((name) => h("li", {},
    h("button", { type: "button", class: "card preset", "data-preset": name, onclick: () => openCreate(name) },
      h("span", { class: "swatch" }, PRESETS[name].picture()),
      h("strong", {}, t(`preset.${name}`)),
      h("small", {}, t(`preset.${name}.hint`))))));
}
