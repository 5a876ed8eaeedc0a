// Real curl, as a scripter uses it: no headers, and every way of sending a file.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { R_PENTOMINO, sharedDaemon } from "./support/boards.js";
import { PATIENCE_MS, until } from "./support/wait.js";

describe("curl", () => {
  const daemon = sharedDaemon({ args: ["--max-pattern-body", "3MiB"] });
  const patient = ["--expect100-timeout", `${PATIENCE_MS / 1000}`];
  const common = (path) => ["-sS", ...patient, "--noproxy", "*", `${daemon.url}api/v1${path}`];

  function curl(path, args, input = "") {
    return new Promise((resolve, reject) => {
      const done = (error, out) => (error ? reject(error) : resolve(JSON.parse(out)));
      execFile("curl", [...common(path), ...args], done)
        .stdin.on("error", () => {})
        .end(input);
    });
  }

  function fileOf(text) {
    const file = join(daemon.data, "pattern.rle");
    writeFileSync(file, text);
    return file;
  }

  it("uploads with -T, -T -, --data-binary and -d", async () => {
    const file = fileOf(R_PENTOMINO);
    const ways = [
      ["-T", file],
      ["-T", "-"],
      ["-XPUT", "--data-binary", `@${file}`],
      ["-XPUT", "-d", `@${file}`],
    ];
    for (const [i, args] of ways.entries()) {
      assert.equal(
        (await curl(`/sessions/way${i}/board`, args, R_PENTOMINO)).population,
        5,
        args.join(" "),
      );
    }
    assert.equal((await curl("/sessions/way0", ["-XPATCH", "-d", '{"speed": 2}'])).speed, 2);
    assert.equal((await curl("/sessions/way0/step", ["-XPOST"])).generation, 1);
  });

  it("is told to continue with a large file, or why not", async () => {
    const upload = (length) => curl("/sessions/large/board", ["-T", fileOf("3o!".padEnd(length))]);
    assert.equal((await upload(3 * 2 ** 20)).population, 3);
    assert.equal((await upload(3 * 2 ** 20 + 1)).code, "body_too_large");
    const piped = await curl("/sessions/large/board", ["-T", "-"], "3o!".padEnd(4 * 2 ** 20));
    assert.equal(piped.code, "body_too_large");
  });

  it("prints events as they come, over HTTP/1.0 too", async (t) => {
    await daemon.guest.post("/sessions", { name: "heard" });
    const child = spawn("curl", ["-N", "--http1.0", ...common("/sessions/heard/events")]);
    t.after(() => child.kill());
    let out = "";
    child.stdout.on("data", (bytes) => (out += bytes));
    await until(() => out.includes('"type":"state"'));
    await daemon.guest.post("/sessions/heard/edits", { op: "place", pattern: "glider" });
    await daemon.guest.patch("/sessions/heard", { running: true });
    await until(() => /"type":"appeared".*"Glider".*\n/.test(out));
  });
});
