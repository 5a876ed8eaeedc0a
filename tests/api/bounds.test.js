// The fixed bounds of fields and parameters, each at its value and one past it. The limits that
// have flags are in limits.test.js.
import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { GLIDER, set, sharedDaemon } from "./support/boards.js";
import { assertProblem } from "./support/client.js";

const LAST = 2 ** 53 - 1;
const S = "/sessions/bounded";

/** Text of so many bytes, in half as many characters. */
const text = (bytes) => "é".repeat(bytes >> 1) + "e".repeat(bytes & 1);
const encoded = (bytes) => encodeURIComponent(text(bytes));

const get = (path) => (value) => ["GET", `${path}=${value}`];
const edit = (make) => (value) => ["POST", "/sessions", { edits: make(value) }];
const soup = (density) => ({ op: "soup", box: { x: 0, y: 0, width: 2, height: 2 }, density });
const clear = (x, width) => ({ op: "clear", box: { x, y: 0, width, height: 1 } });
const reseed = (more) => ["PATCH", S, { reseed: { after: 1, ...more } }];

describe("a bound holds at its value and refuses one past it", () => {
  const daemon = sharedDaemon();
  before(async () => {
    await daemon.admin.put(`${S}/board`, GLIDER);
    for (const name of ["ending-1", "ending-2"]) {
      await daemon.admin.put(`/sessions/${name}/board`, `#CXRLE Gen=${LAST - 1}\no!`);
    }
  });

  // What is bounded; pairs of the last good value and the first bad one; the request for a value;
  // and the refusal, if it is not 400 `invalid`.
  const bounds = [
    ["a title", [[400, 401]], (n) => ["PATCH", S, { title: text(n) }]],
    ["a key's name", [[128, 129]], (n) => ["POST", `${S}/keys`, { role: "viewer", name: text(n) }]],
    ["a bookmark's label", [[128, 129]], (n) => ["PUT", `${S}/bookmarks/${encoded(n)}`]],
    ["an author", [[128, 129]], (n) => ["POST", `${S}/step`, "", { "Lifed-Author": encoded(n) }]],
    ["a name in a path", [[64, 65]], (n) => ["PUT", `/sessions/${"n".repeat(n)}/board`, "o!"]],
    [
      "a cell",
      [
        [LAST, LAST + 1],
        [-LAST, -LAST - 1],
      ],
      edit((y) => set([0, y])),
    ],
    ["a box's right edge", [[2, 3]], edit((width) => clear(LAST - 1, width))],
    ["a box's width", [[1, 0]], edit((width) => clear(0, width))],
    [
      "a soup's density",
      [
        [0, -0.001],
        [1, 1.001],
      ],
      edit(soup),
    ],
    [
      "reseed.after",
      [
        [0, -0.001],
        [1e9, 1e9 + 1],
      ],
      (after) => reseed({ after }),
    ],
    [
      "reseed.max_age",
      [
        [0.01, 0.009],
        [1e9, 1e9 + 1],
      ],
      (age) => reseed({ max_age: age }),
    ],
    [
      "a page of sessions",
      [
        [1, 0],
        [10_000, 10_001],
      ],
      get("/sessions?limit"),
    ],
    [
      "a list of structures",
      [
        [1, 0],
        [1e6, 1e6 + 1],
      ],
      get(`${S}/structures?limit`),
    ],
    [
      "a curve's points",
      [
        [2, 1],
        [10_000, 10_001],
      ],
      get(`${S}/population?points`),
    ],
    [
      "a picture's size",
      [
        [16, 15],
        [4096, 4097],
      ],
      get(`${S}/board?format=svg&size`),
    ],
    ["a search", [[255, 256]], (n) => ["GET", `/patterns?q=${encoded(n)}`]],
    [
      "a fate's limit",
      [
        [1, 0],
        [1e8, 1e8 + 1],
      ],
      (n) => ["POST", `/lab/fate?limit=${n}`, GLIDER],
    ],
    [
      "a placed pattern",
      [[LAST - 2, LAST - 1]],
      edit((x) => ({ op: "place", pattern: "glider", x })),
      [422, "coordinate_limit"],
    ],
    [
      "a file's generation",
      [
        [0, -1],
        [LAST, LAST + 1],
      ],
      (n) => ["PUT", "/sessions/late/board", `#CXRLE Gen=${n}\no!`],
      [422, "bad_generation"],
    ],
    [
      "a grid's side",
      [[32_768, 32_769]],
      (n) => ["POST", "/sessions", { rule: `B3/S23:T8,${n}` }],
      [422, "too_large"],
    ],
    [
      "a file to convert",
      [[2 ** 20, 2 ** 20 + 1]],
      (n) => ["POST", "/lab/convert", "o!".padEnd(n)],
      [413, "body_too_large"],
    ],
    [
      "a file to convert, unzipped",
      [[2 ** 22, 2 ** 22 + 1]],
      (n) => ["POST", "/lab/convert", gzipSync("o!".padEnd(n))],
      [413, "body_too_large"],
    ],
    [
      "the body of a GET",
      [[4096, 4097]],
      (n) => ["GET", "/", "{}".padEnd(n)],
      [413, "body_too_large"],
    ],
    [
      "the times that a file states its rule",
      [[100, 101]],
      (n) => ["POST", "/lab/convert", `${"#r B3/S23\n".repeat(n)}o!`],
      [422, "bad_pattern"],
    ],
    [
      "a step to the last generation",
      [[1, 2]],
      (n) => ["POST", `/sessions/ending-${n}/step`, { generations: n }],
      [422, "bad_generation"],
    ],
  ];
  for (const [name, pairs, requestFor, problem = [400, "invalid"]] of bounds) {
    it(`for ${name}`, async () => {
      for (const [good, bad] of pairs) {
        const reply = await daemon.admin.request(...requestFor(good));
        assert.ok(reply.status < 300, `${good}: ${reply.status} ${reply.bytes}`);
        assertProblem(await daemon.admin.request(...requestFor(bad)), ...problem);
      }
    });
  }
});
