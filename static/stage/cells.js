/* Draws the cells: one ImageData, scaled up. */

import { bitsOf } from "../core/frame.js";
import { mix, objectColour, objectKey } from "../core/palette.js";
import { paintCells, paintLevels, paintStructures, pixelOf } from "../core/raster.js";
import { newContext } from "./drawing.js";

/** @import {Heat} from "../core/heat.js" */
/** @import {Box} from "../core/types.js" */
/** @import {FrameDecoder} from "../protocol/decoder.js" */
/** @import {Scene} from "./drawing.js" */

/** How far other cells fade, in percent, while one object is highlighted. */
const DIMMED = 72;

/** The image's sides are multiples of this, so that a pan seldom needs a new one. */
const IMAGE_STEP = 64;

export class CellPainter {
  #sheet = newContext();
  #image = new ImageData(1, 1);

  /** @param {Box} bits */
  #blankRaster(bits) {
    const [width, height] = [bits.width, bits.height].map(
      (side) => Math.ceil(side / IMAGE_STEP) * IMAGE_STEP,
    );
    if (width !== this.#image.width || height !== this.#image.height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#sheet.canvas, { width, height });
    }
    return { pixels: new Uint32Array(this.#image.data.buffer).fill(0), stride: width, bits };
  }

  /**
   * A frame is drawn where it belongs, even if the camera has since moved on to another view.
   * @param {Scene} scene
   * @param {FrameDecoder} frame
   * @param {Heat | null} heat
   * @param {string | null} highlight An objectKey().
   */
  draw({ context, camera, theme, palette }, frame, heat, highlight) {
    const { bitmap } = frame;
    const bits = bitsOf(bitmap, camera.visible);
    if (!bits) {
      return;
    }

    /** @type {(colour: number, key?: string) => number} */
    const pixel = (colour, key) =>
      pixelOf(
        highlight === null || key === highlight ? colour : mix(colour, palette.background, DIMMED),
      );
    /** @type {number[]} By the decoder's number for each object. */
    const pixels = [];
    /** @param {import("../protocol/objects.js").LifeObject} object */
    const pixelFor = (object) =>
      (pixels[object.index] ??= pixel(objectColour(object, theme), objectKey(object)));

    const raster = this.#blankRaster(bits);
    if (heat) {
      paintLevels(raster, bitmap, heat.levels, heat.ramp(palette));
    }
    if (heat?.style !== "age") {
      paintCells(raster, bitmap, pixel(palette.unlabelled));
      paintStructures(raster, frame, pixelFor);
    }
    this.#sheet.putImageData(this.#image, 0, 0, 0, 0, bits.width, bits.height);

    const { scale } = bitmap;
    const { x, y } = camera.toScreen({
      x: bitmap.x + bits.x * scale,
      y: bitmap.y + bits.y * scale,
    });
    const side = camera.zoom * scale;
    context.imageSmoothingEnabled = side * camera.screen.density < 1;
    context.drawImage(
      this.#sheet.canvas,
      0,
      0,
      bits.width,
      bits.height,
      x,
      y,
      bits.width * side,
      bits.height * side,
    );
  }
}
