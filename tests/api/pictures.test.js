// Pictures of boards and library patterns, chronograms and the population curve.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { inflateSync } from "node:zlib";
import { assertProblem } from "./support/client.js";
import { startDaemon } from "./support/daemon.js";

const TYPES = { png: "image/png", svg: "image/svg+xml", gif: "image/gif" };

/** A PNG with a palette and no filters, as its size and a function from a place to "#rrggbb". */
function decodePng(bytes) {
  const chunks = {};
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    const data = bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at));
    (chunks[bytes.toString("latin1", at + 4, at + 8)] ??= []).push(data);
  }
  const [width, height] = [0, 4].map((at) => chunks.IHDR[0].readUInt32BE(at));
  const rows = inflateSync(Buffer.concat(chunks.IDAT));
  const colour = (x, y) => {
    const entry = 3 * rows[y * (width + 1) + 1 + x];
    return `#${chunks.PLTE[0].toString("hex", entry, entry + 3)}`;
  };
  return { width, height, colour };
}

const texts = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map((match) => match[1]);

describe("pictures", () => {
  let daemon, guest;
  before(async () => {
    daemon = await startDaemon();
    guest = daemon.guest;
    await guest.put("/sessions/s/board", "bo$2bo$3o6$14b2o$14b2o!");
    await guest.post("/sessions/s/step", { generations: 12 });
  });
  after(() => daemon.stop());

  async function picture(path, format) {
    const reply = await guest.request("GET", path);
    assert.equal(reply.status, 200, `${path}: ${reply.bytes}`);
    assert.equal(reply.headers["content-type"].split(";")[0], TYPES[format]);
    return format === "svg" ? reply.body : reply.bytes;
  }

  test("a PNG has the board's cells, coloured by family", async () => {
    const query = "generation=5&x=0&y=0&width=16&height=16";
    const { cells } = await guest.get(`/sessions/s/board?format=json&${query}`);
    const alive = new Set(cells.map(String));
    const png = decodePng(await picture(`/sessions/s/board?format=png&size=16&${query}`, "png"));
    assert.deepEqual([png.width, png.height, alive.size], [16, 16, 9]);
    for (let i = 0; i < 256; i++) {
      const [x, y] = [i % 16, i >> 4];
      const colour = x < 14 ? "#009e73" : "#0072b2";
      assert.equal(png.colour(x, y), alive.has(`${x},${y}`) ? colour : "#ffffff");
    }
  });

  test("an SVG names the structures unless told not to, and has two themes", async () => {
    const named = await picture("/sessions/s/board?format=svg", "svg");
    assert.deepEqual(new Set(texts(named)), new Set(["Glider", "Block"]));
    const bare = await picture("/sessions/s/board?format=svg&labels=false&theme=dark", "svg");
    assert.deepEqual(texts(bare), []);
    assert.match(bare, /#14171c/);
  });

  test("a library pattern has pictures", async () => {
    assert.ok(texts(await picture("/patterns/gosper-glider-gun?format=svg", "svg")).includes("Gosper glider gun"));
    const png = decodePng(await picture("/patterns/pulsar?format=png&size=96", "png"));
    assert.ok(png.width <= 96 && png.width > 48);
  });

  test("a strip numbers its generations, and moves nobody", async () => {
    const strip = await picture("/sessions/s/chronogram?from=2&to=11&every=3", "svg");
    assert.deepEqual(texts(strip).filter(Number), ["2", "5", "8", "11"]);
    assert.equal((await guest.get("/sessions/s")).generation, 12);
  });

  test("a spacetime diagram keeps the axis that is asked for", async () => {
    const svg = await picture("/sessions/s/chronogram?style=spacetime&axis=y", "svg");
    assert.ok(texts(svg).includes("y") && !texts(svg).includes("x"));
    assert.ok(decodePng(await picture("/sessions/s/chronogram?style=spacetime&format=png", "png")).height > 13);
  });

  test("an animation has a frame for each generation", async () => {
    const gif = (await picture("/sessions/s/chronogram?style=animation&from=0&to=9", "gif")).toString("latin1");
    assert.ok(gif.startsWith("GIF89a") && gif.endsWith(";"));
    assert.equal(gif.split("\x00\x21\xf9\x04").length - 1, 10);
  });

  test("the population curve has a point for each generation", async () => {
    const svg = await picture("/sessions/s/population?format=svg&from=0&to=12", "svg");
    assert.equal(/points="([^"]*)"/.exec(svg)[1].split(" ").length, 13);
  });

  test("a board of 10^11 cells gets a picture, and a chronogram of a box", async () => {
    await guest.put("/sessions/gun/board", await guest.get("/patterns/gosper-glider-gun?format=rle"));
    const { population, generation } = await guest.post("/sessions/gun/step", { generations: 2 ** 40 });
    assert.ok(population > 1e11);
    assert.match(texts(await picture("/sessions/gun/board?format=svg", "svg"))[0], /^Scale 1:/);
    const span = `/sessions/gun/chronogram?from=${generation - 2}&to=${generation}`;
    assertProblem(await guest.request("GET", span), 422, "too_large", /box/);
    assert.ok(texts(await picture(`${span}&x=0&y=0&width=50&height=40`, "svg")).includes("Gosper glider gun"));
    assertProblem(await guest.request("GET", "/sessions/gun/chronogram?from=0&every=1"), 422, "too_large", /every=/);
  });

  test("what cannot be drawn is refused", async () => {
    const ask = (query) => guest.request("GET", `/sessions/s/chronogram?${query}`);
    assertProblem(await ask("style=animation&format=png"), 400, "invalid", /gif/i);
    assertProblem(await ask("size=4097"), 400, "invalid", /size/);
    assertProblem(await ask("every=0"), 400, "invalid", /every/);
  });
});
