/* The timeline: the population curve, with edits and bookmarks on it. It is a slider underneath,
 * so keys, touch and screen readers work as on any other. Dragging it moves this viewer alone. */

import { CURVE_POINTS, curvePath, extended, shareOf } from "../core/curve.js";
import { Signal, computed, observe } from "../core/signal.js";
import { throttle } from "../core/throttle.js";
import { t } from "../i18n/index.js";
import { h, list, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { quietly } from "../ui/toast.js";

/** @import {Sample} from "../core/curve.js" */
/** @import {Session} from "./session.js" */

const REDRAW_MS = 100;

/**
 * The population curve: read when the history has changed, and extended by frames in between.
 * @param {Session} session
 */
function populationCurve(session) {
  const curve = new Signal(/** @type {Sample[]} */ ([]));
  async function fetchCurve() {
    const { history } = await session.api.get("");
    const query = { from: history.oldest, to: history.newest, points: CURVE_POINTS };
    curve.value = (await session.api.get("/population", query)).points;
  }
  const read = throttle(1000, () => fetchCurve().catch(quietly));
  const connected = computed(() => session.watch.status.value === "live");
  observe(() => connected.value && session.revision.value, (stale) => stale !== false && read());

  observe(() => session.present.value, (generation) => {
    const jumped = !session.state.running && generation > (curve.value.at(-1)?.[0] ?? 0) + 1;
    if (jumped) {
      read();
    } else {
      const { population } = (!session.inPast.value && session.watch.frame.value) || session.state;
      curve.value = extended(curve.value, [generation, population]);
    }
  });
  return curve;
}

/** @param {Session} session */
export function timeline(session) {
  const curve = populationCurve(session);
  const shown = () => session.watch.past.value ?? session.generation.value;

  // Sixty frames a second need not lay the page out sixty times.
  const drawn = new Signal({ path: "", range: session.range });
  const redraw = throttle(REDRAW_MS, () =>
    (drawn.value = { path: curvePath(curve.value, session.range), range: session.range }));
  observe(() => [curve.value, session.range], redraw);

  /** @type {(generation: number) => number} */
  const share = (generation) => shareOf(generation, drawn.value.range);
  /** @type {(generation: number) => boolean} */
  const inRange = (generation) => share(generation) >= 0 && share(generation) <= 1;
  const edited = () => session.entries.value
    .filter(({ status, generation }) => status === "live" && inRange(generation));

  const slider = h("input", {
    type: "range",
    "aria-label": t("timeline"),
    min: () => session.range.oldest,
    max: () => session.range.newest,
    value: () => Math.min(shown(), session.range.newest),
    oninput: () => {
      const atTheEnd = slider.value === slider.max && session.state.running;
      session.lookAt(atTheEnd ? null : slider.valueAsNumber);
    },
  });

  const area = () => drawn.value.path && `${drawn.value.path}V100H0z`;
  return h("div", { class: "timeline", "data-past": () => session.inPast.value },
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      svg("path", { class: "area", d: area }),
      svg("path", { class: "curve", d: () => drawn.value.path })),
    list(h("div"), edited, (entry) => entry.generation, (entry) =>
      h("i", { class: "edit", "--at": () => share(entry.value.generation) })),
    h("i", { class: "present", "--at": () => Math.min(share(session.present.value), 1) }),
    h("i", { class: "playhead", "--at": () => Math.min(Math.max(share(shown()), 0), 1) }),
    slider,
    list(h("div"), () => session.bookmarks.value.filter(({ generation }) => inRange(generation)),
      (bookmark) => bookmark.label,
      (bookmark) => h("span", {
        class: "flag",
        title: bookmark.value.label,
        "--at": () => share(bookmark.value.generation),
        onclick: () => session.lookAt(bookmark.value.generation),
      }, icon("bookmark"))));
}
