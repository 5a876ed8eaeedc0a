// The structures of a view, and how a frame changes them.

import { LifeObject, ORIENTATIONS } from "./objects.js";

/** @import { Reader } from "./reader.js" */
/** @import { Shape } from "./objects.js" */
/** @import { View } from "./bitmap.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const END = 0;
const DROP = 1;
const INSERT = 2;

/**
 * Structures by rising id, a column for each fact. Structure `i`, below `count`, is `shape[i]`
 * with the top-left of its box at (x[i], y[i]). On a torus the box may reach past the seam.
 */
export class Labels {
  count = 0;
  id = new Float64Array(0);
  since = new Float64Array(0);
  x = new Float64Array(0);
  y = new Float64Array(0);
  /** @type {Shape[]} */
  shape = [];

  /** Make room for `more` structures. @param {number} more */
  reserve(more) {
    if (this.count + more > this.id.length) {
      for (const column of /** @type {const} */ (["id", "since", "x", "y"])) {
        const longer = new Float64Array(2 * (this.count + more));
        longer.set(this[column]);
        this[column] = longer;
      }
    }
  }
}

/**
 * @param {number} place
 * @param {number} start
 * @param {number} length
 */
function wrapped(place, start, length) {
  const inside = place >= start && place < start + length;
  return inside ? place : place - Math.floor((place - start) / length) * length;
}

/** Follows the structures from one key frame to the next. Each frame rewrites the whole list. */
export class LabelReader {
  /** @type {LifeObject[]} */
  #objects = [];
  #held = new Labels();
  #made = new Labels();
  /** How many of the held structures have been kept or dropped. */
  #passed = 0;
  #torus;
  #originX;
  #originY;

  /**
   * @param {View} view
   * @param {Box | null} torus
   */
  constructor(view, torus) {
    this.#torus = torus;
    this.#originX = Math.min(Math.max(0, view.x), view.x + (view.width - 1));
    this.#originY = Math.min(Math.max(0, view.y), view.y + (view.height - 1));
  }

  /**
   * Read a frame's labels. The result is valid until the next call.
   * @param {Reader} reader
   * @param {number} generation
   * @param {number} elapsed Generations since the last frame.
   */
  read(reader, generation, elapsed) {
    [this.#held, this.#made] = [this.#made, this.#held];
    this.#made.count = 0;
    this.#passed = 0;
    for (let step = reader.unsigned(); step !== END; step = reader.unsigned()) {
      this.#keep(step >> 2, elapsed);
      if ((step & 3) === DROP) {
        this.#passed++;
      } else if ((step & 3) === INSERT) {
        this.#insert(reader, generation);
      } else {
        this.#objects.push(new LifeObject(reader, this.#objects.length));
      }
    }
    this.#keep(this.#held.count - this.#passed, elapsed);
    return this.#made;
  }

  /**
   * @param {number} count
   * @param {number} elapsed
   */
  #keep(count, elapsed) {
    const held = this.#held;
    const made = this.#made;
    const torus = this.#torus;
    const end = this.#passed + count;
    if (count < 0 || end > held.count) {
      throw new RangeError("the frame keeps a structure that was never sent");
    }
    made.reserve(count);
    const { id, since, x, y, shape } = made;
    const { id: heldId, since: heldSince, x: heldX, y: heldY, shape: heldShape } = held;
    let to = made.count;
    for (let from = this.#passed; from < end; from++, to++) {
      const course = heldShape[from].aim(elapsed);
      id[to] = heldId[from];
      since[to] = heldSince[from];
      shape[to] = course.shape;
      x[to] = heldX[from] + course.x;
      y[to] = heldY[from] + course.y;
      if (torus !== null) {
        x[to] = wrapped(x[to], torus.x, torus.width);
        y[to] = wrapped(y[to], torus.y, torus.height);
      }
    }
    made.count = to;
    this.#passed = end;
  }

  /**
   * @param {Reader} reader
   * @param {number} generation
   */
  #insert(reader, generation) {
    const made = this.#made;
    made.reserve(1);
    const to = made.count++;
    made.id[to] = (to > 0 ? made.id[to - 1] : 0) + reader.unsigned();
    made.since[to] = generation - reader.signed();
    const form = reader.unsigned();
    const object = this.#objects[Math.floor(form / ORIENTATIONS)];
    made.shape[to] = object.shape(object.period > 1 ? reader.unsigned() : 0, form % ORIENTATIONS);
    made.x[to] = this.#originX + reader.signed();
    made.y[to] = this.#originY + reader.signed();
  }
}
