// The page's decoder against the example in docs/protocol.md, and against broken frames.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FrameDecoder } from "../../static/protocol/decoder.js";
import { Reader } from "../../static/protocol/reader.js";

const bytesOf = (text) => Uint8Array.from(text.split(/\s+/), (byte) => parseInt(byte, 16));

const manual = readFileSync(new URL("../../docs/protocol.md", import.meta.url), "utf8");
const lines = manual
  .slice(manual.indexOf("### Example"))
  .match(/^[\da-f]{2}( {1,2}[\da-f]{2}\b)*/gm);
const key = bytesOf(lines.slice(0, -2).join(" "));
const differences = lines.slice(-2).map(bytesOf);

test("the manual's blinker turns", () => {
  const decoder = new FrameDecoder();
  const shown = [key.buffer, ...differences].map((message) => {
    decoder.decode(message);
    const { generation, bitmap, labels } = decoder;
    const [{ object, cells }] = labels.shape;
    const rows = [...bitmap.words.subarray(0, 4)];
    return [generation, rows, object.name, labels.x[0], labels.y[0], [...cells]];
  });
  assert.deepEqual(shown, [
    [0, [0, 0, 14, 0], "Blinker", 1, 2, [0, 0, 1, 0, 2, 0]],
    [1, [0, 4, 4, 4], "Blinker", 2, 1, [0, 0, 0, 1, 0, 2]],
    [2, [0, 0, 14, 0], "Blinker", 1, 2, [0, 0, 1, 0, 2, 0]],
  ]);
});

test("a frame that is cut short anywhere is refused", () => {
  for (let length = 0; length < key.length; length++) {
    assert.throws(() => new FrameDecoder().decode(key.subarray(0, length)), RangeError);
  }
});

test("a frame that does not follow from those before it is refused", () => {
  const decoder = new FrameDecoder();
  assert.throws(() => decoder.decode(differences[0]), /not a key frame/);
  decoder.decode(key);
  assert.throws(() => decoder.decode(bytesOf("00 02 01 03 02 01 01 01 00 00")), /outside its view/);
  assert.throws(() => decoder.decode(bytesOf("00 02 01 03 00 09 00")), /never sent/);
});

test("numbers are exact up to 2^53", () => {
  const reader = new Reader(bytesOf("fe ff ff ff ff ff ff 1f fd ff ff ff ff ff ff 1f"));
  assert.deepEqual([reader.signed(), reader.signed()], [2 ** 53 - 1, 1 - 2 ** 53]);
});
