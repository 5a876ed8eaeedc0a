/* Keeps the population curve up to date. The server has to replay a span to tell its populations,
 * so frames supply what they can, and it is asked only for what a jump or an undo leaves out. */

import { CURVE_POINTS, extended, firstChange } from "../core/curve.js";
import { Signal, observe } from "../core/signal.js";
import { throttle } from "../core/throttle.js";
import { quietly } from "../ui/toast.js";

/** @import {Sample} from "../core/curve.js" */
/** @import {Entry} from "../core/types.js" */

/** A span that takes longer to replay goes without its curve. Hanging up stops the work. */
const PATIENCE_MS = 4000;

/** @param {import("./session.js").Session} session */
export function populationCurve(session) {
  const curve = new Signal(/** @type {Sample[]} */ ([]));
  let missingFrom = Infinity;

  async function fetchMissing() {
    const { oldest, newest: to } = (await session.api.get("")).history;
    const from = Math.min(Math.max(missingFrom, oldest), to);
    missingFrom = Infinity;
    const points = Math.max(2, Math.ceil((CURVE_POINTS * (to - from)) / (to - oldest || 1)));
    const options = { query: { from, to, points }, signal: AbortSignal.timeout(PATIENCE_MS) };
    const { reply } = await session.api.request("GET", "/population", options);
    const kept = curve.value.filter(([at]) => at >= oldest && at < from);
    curve.value = [...reply.points, ...curve.value].reduce(extended, kept);
  }
  const fetchSoon = throttle(1000, () => fetchMissing().catch(quietly));

  /** @param {number} generation */
  function forgetFrom(generation) {
    curve.value = curve.value.filter(([at]) => at < generation);
    missingFrom = Math.min(missingFrom, generation);
    fetchSoon();
  }
  forgetFrom(-Infinity);

  /** @type {Entry[] | null} */
  let known = null;
  observe(() => session.entries.value, (entries) => {
    const changed = known && entries ? firstChange(known, entries) : Infinity;
    known = entries;
    if (changed < Infinity) {
      forgetFrom(changed);
    }
  });

  observe(() => session.present.value, (generation) => {
    const next = (curve.value.at(-1)?.[0] ?? Infinity) + 1;
    if (!session.state.running && generation > next) {
      forgetFrom(next);
    } else {
      const { population } = (!session.inPast.value && session.watch.frame.value) || session.state;
      curve.value = extended(curve.value, [generation, population]);
    }
  });
  return curve;
}
