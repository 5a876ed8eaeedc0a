/* Cells to pixels, one pixel a sent cell, which the canvas then scales. Only the bits on the screen
 * are painted, empty words cost one test, and nothing is allocated. A pixel is RGBA in memory. */

import { columnMask } from "./frame.js";

/** @import {Bitmap} from "../protocol/bitmap.js" */
/** @import {FrameDecoder} from "../protocol/decoder.js" */
/** @import {LifeObject} from "../protocol/objects.js" */
/** @import {Box} from "./types.js" */

/**
 * @typedef {object} Raster
 * @property {Uint32Array} pixels
 * @property {number} stride Pixels from one row to the next.
 * @property {Box} bits The part of the bitmap that it shows.
 */

/**
 * The pixel of 0xRRGGBB, on the little-endian machines that browsers run on.
 * @type {(colour: number) => number}
 */
export const pixelOf = (colour) =>
  (0xff000000 | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16)) >>> 0;

/** @type {(raster: Raster, bitmap: Bitmap, pixel: number) => void} */
export function paintCells({ pixels, stride, bits }, bitmap, pixel) {
  const { words } = bitmap;
  const [first, last] = [bits.x >> 5, (bits.x + bits.width - 1) >> 5];
  const [firstMask, lastMask] = [columnMask(bits, first), columnMask(bits, last)];
  for (let row = 0; row < bits.height; row++) {
    const start = (bits.y + row) * bitmap.stride;
    for (let index = first; index <= last; index++) {
      const mask = index === first ? firstMask : index === last ? lastMask : -1;
      const end = row * stride + 32 * index + 31 - bits.x;
      for (let word = words[start + index] & mask; word !== 0; word &= word - 1) {
        pixels[end - Math.clz32(word & -word)] = pixel;
      }
    }
  }
}

/**
 * @param {Raster} raster
 * @param {FrameDecoder} frame
 * @param {(object: LifeObject) => number} pixelFor
 */
export function paintStructures({ pixels, stride, bits }, { bitmap, labels, torus }, pixelFor) {
  const shift = Math.log2(bitmap.scale);
  const left = bitmap.x + bits.x * bitmap.scale;
  const top = bitmap.y + bits.y * bitmap.scale;
  // Where a structure that crosses a torus's seam comes round, from the raster's corner.
  const seamX = torus ? torus.x + torus.width - left : Infinity;
  const seamY = torus ? torus.y + torus.height - top : Infinity;
  const [roundX, roundY] = [torus?.width ?? 0, torus?.height ?? 0];

  for (let index = 0; labels && index < labels.count; index++) {
    const { cells, object } = labels.shape[index];
    const pixel = pixelFor(object);
    const x0 = (labels.x[index] - left) | 0;
    const y0 = (labels.y[index] - top) | 0;
    for (let at = 0; at < cells.length; at += 2) {
      const x = x0 + cells[at];
      const y = y0 + cells[at + 1];
      const column = (x < seamX ? x : x - roundX) >> shift;
      const row = (y < seamY ? y : y - roundY) >> shift;
      if (column >= 0 && row >= 0 && column < bits.width && row < bits.height) {
        pixels[row * stride + column] = pixel;
      }
    }
  }
}

/**
 * Paint a byte for each bit of the bitmap, through a table of 256 pixels.
 * @type {(raster: Raster, bitmap: Bitmap, levels: Uint8Array, ramp: Uint32Array) => void}
 */
export function paintLevels({ pixels, stride, bits }, bitmap, levels, ramp) {
  for (let row = 0; row < bits.height; row++) {
    const from = (bits.y + row) * bitmap.width + bits.x;
    for (let column = 0; column < bits.width; column++) {
      pixels[row * stride + column] = ramp[levels[from + column]];
    }
  }
}
