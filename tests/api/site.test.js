// Origins, hosts, prefixes, listeners, the page's files, and HTTP itself.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { describe, it } from "node:test";
import { gunzipSync } from "node:zlib";
import { createSession, sharedDaemon } from "./support/boards.js";
import { assertProblem } from "./support/client.js";
import { daemonFor } from "./support/daemon.js";
import { connectRaw, head, upgrade } from "./support/raw.js";
import { until } from "./support/wait.js";

describe("a daemon with a public URL and an allowed origin", () => {
  const daemon = sharedDaemon({
    direct: true,
    args: [
      "--public-url",
      "https://Example.org:443/life/",
      "--allow-origin",
      "http://friend.test:81",
    ],
  });
  const getWith = (headers) => daemon.guest.request("GET", "/", "", headers);

  it("serves its own origin, the public one and the allowed one", async () => {
    for (const Origin of [
      new URL(daemon.url).origin,
      "https://example.org",
      "http://friend.test:81",
    ]) {
      const { status, headers } = await getWith({ Origin });
      assert.deepEqual([status, headers["access-control-allow-origin"]], [200, Origin]);
      assert.match(headers.vary, /Origin/);
    }
  });

  it("refuses every other origin, upgrades included", async () => {
    const { path } = await createSession(daemon.guest);
    for (const Origin of [
      "null",
      "http://example.org",
      "https://example.org.evil.test",
      "http://friend.test",
      "http://127.0.0.1:1",
    ]) {
      const reply = await getWith({ Origin });
      assertProblem(reply, 403, "foreign_origin", /--allow-origin/);
      assert.equal(reply.headers["access-control-allow-origin"], undefined);
      assertProblem(
        await upgrade(daemon.guest, `${path}/stream`, { Origin }),
        403,
        "foreign_origin",
      );
    }
  });

  it("answers a preflight without a key, and lets the page read refusals", async () => {
    const friend = daemon.guest.with({ Origin: "http://friend.test:81" });
    const { status, headers } = await friend.request("OPTIONS", "/sessions/none/keys");
    assert.equal(status, 204);
    assert.match(headers["access-control-allow-methods"], /POST/);
    assert.match(headers["access-control-allow-headers"], /Authorization.*Lifed-Key/);
    const missing = await friend.request("GET", "/sessions/none");
    assert.equal(missing.headers["access-control-allow-origin"], "http://friend.test:81");
  });

  it("answers on loopback only to names that cannot be rebound", async () => {
    for (const Host of ["localhost", "LOCALHOST:9", "10.1.2.3", "[::1]:80", "example.org"]) {
      assert.equal((await getWith({ Host })).status, 200, Host);
    }
    for (const Host of ["evil.test", "localhost.evil.test", "127.0.0.1.evil.test:80"]) {
      assertProblem(
        await getWith({ Host, Origin: `http://${Host}` }),
        403,
        "foreign_host",
        /--public-url/,
      );
    }
  });

  it("works with the prefix kept or stripped", async () => {
    for (const root of ["life/", ""]) {
      const made = await daemon.guest.request("POST", `${root}api/v1/sessions`);
      assert.equal(made.headers.location, `/life/api/v1/sessions/${made.body.name}`);
      await daemon.guest.get(`${root}healthz`);
    }
    const bare = await daemon.guest.request("GET", "life");
    assert.deepEqual([bare.status, bare.headers.location], [308, "/life/"]);
    assertProblem(await daemon.guest.request("GET", "lifehealthz"), 404, "not_found");
  });

  it("serves the page with ETags, gzip and a strict policy", async () => {
    for (const [path, file, type] of [
      ["", "lobby.html", "text/html"],
      ["s/any?kiosk", "board.html", "text/html"],
      ["static/protocol/decoder.js", "protocol/decoder.js", "text/javascript"],
    ]) {
      const source = readFileSync(new URL(`../../static/${file}`, import.meta.url));
      const plain = await daemon.guest.request("GET", path);
      assert.deepEqual(
        [plain.bytes, plain.headers["content-type"]],
        [source, `${type}; charset=utf-8`],
      );
      assert.match(
        plain.headers["content-security-policy"],
        /^default-src 'none'; script-src 'self';/,
      );
      const zipped = await daemon.guest.request("GET", path, "", { "Accept-Encoding": "br, gzip" });
      assert.deepEqual(gunzipSync(zipped.bytes), source);
      const declined = await daemon.guest.request("GET", path, "", {
        "Accept-Encoding": "gzip;q=0",
      });
      assert.deepEqual(declined.bytes, source);
      const held = await daemon.guest.request("GET", path, "", {
        "If-None-Match": plain.headers.etag,
      });
      assert.deepEqual([held.status, held.body], [304, ""]);
    }
    assertProblem(await daemon.guest.request("GET", "static/../CMakeLists.txt"), 404, "not_found");
  });

  it("asks for a proper upgrade in plain HTTP", async () => {
    const { path } = await createSession(daemon.guest);
    assertProblem(
      await daemon.guest.request("GET", `${path}/stream`),
      426,
      "upgrade_required",
      /proxy/,
    );
    const old = await upgrade(daemon.guest, `${path}/stream`, { "Sec-WebSocket-Version": "8" });
    assert.deepEqual([old.status, old.headers["sec-websocket-version"]], [426, "13"]);
    assertProblem(await upgrade(daemon.guest, "/sessions/none/stream"), 404, "not_found");
  });

  for (const [name, text, status] of [
    ["no Host", "GET /healthz HTTP/1.1\r\n\r\n", 400],
    ["two Hosts", head("GET /healthz", "Host: localhost"), 400],
    ["two lengths", head("POST /api/v1/sessions", "Content-Length: 2", "Content-Length: 0"), 400],
    [
      "a length beside chunks",
      head("POST /api/v1/sessions", "Content-Length: 5", "Transfer-Encoding: chunked"),
      400,
    ],
    ["an encoded slash", head("GET /api/v1/sessions%2Fa"), 404],
    ["an encoded NUL", head("GET /api/v1/sessions/a%00b"), 400],
    ["HTTP/1.0 without a Host", "GET /healthz HTTP/1.0\r\n\r\n", 200],
    ["a whole URL", head("GET http://localhost/healthz"), 200],
  ]) {
    it(`answers ${status} to ${name}`, async () => {
      const raw = await connectRaw(daemon);
      raw.send(text);
      assert.equal(await raw.status(), status);
      raw.socket.destroy();
    });
  }

  it("keeps a connection through refusals and pipelined requests", async () => {
    const raw = await connectRaw(daemon);
    const refused = `${head("PUT /api/v1/sessions/-/board", "Content-Length: 2")}o!`;
    raw.send(
      head("GET /nothing") +
        refused +
        head("POST /api/v1/sessions") +
        head("GET /healthz", "Connection: close"),
    );
    await raw.closed;
    assert.deepEqual(raw.text.match(/(?<=^HTTP\/1.1 )\d+/gm), ["404", "400", "201", "200"]);
  });
});

describe("listeners", () => {
  it("include a Unix socket, which a killed daemon does not block", async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "lifed-socket-"));
    const socket = join(folder, "lifed.sock");
    const args = ["--listen", `unix:${socket}`, "--trusted-proxy", "unix"];
    const daemon = await daemonFor(t, { direct: true, args });
    t.after(() => rmSync(folder, { recursive: true }));
    await daemon.kill();
    await daemon.start();
    const client = daemon.guest.with({ Host: "any.test", "X-Forwarded-For": "192.0.2.7" });
    const { path } = await createSession(client);
    assert.equal((await upgrade(client, `${path}/stream`)).status, 101);
    await until(() => daemon.log.includes("client=192.0.2.7 method=POST"));
    await daemon.halt();
    assert.ok(!existsSync(socket));
  });

  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === "::1");
  it("include IPv6", { skip: !hasIpv6 && "this machine has no ::1" }, async (t) => {
    const daemon = await daemonFor(t, { direct: true, args: ["--listen", "[::1]:0"] });
    assert.match(daemon.url, /^http:\/\/\[::1\]:\d+\/$/);
    await daemon.guest.get("/");
  });
});
