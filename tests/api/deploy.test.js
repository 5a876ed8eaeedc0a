// The files of deploy/ in real nginx and Caddy. A test changes only what an operator would: the
// addresses, and which of the commented choices apply.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { createSession, set } from "./support/boards.js";
import { startCaddy } from "./support/caddy.js";
import { assertProblem, Client } from "./support/client.js";
import { startDaemon } from "./support/daemon.js";
import { freePort, startNginx } from "./support/nginx.js";
import { upgrade } from "./support/raw.js";
import { watch } from "./support/viewer.js";
import { until } from "./support/wait.js";

const LOGIN = { Authorization: `Basic ${Buffer.from("ada:glider").toString("base64")}` };
const LOGIN_HASH = "$2b$04$abcdefghijklmnopqrstuuS0oaF5YjnK4ieS3A5MhwDqouki12fAu";
/** On loopback, yet not the proxy's own address. */
const VISITOR = "127.0.0.2";

const folder = mkdtempSync(join(tmpdir(), "lifed-deploy-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A file of deploy/. Each change asserts that it finds its one line. */
class Config {
  constructor(name) {
    this.lines = readFileSync(new URL(`../../deploy/${name}`, import.meta.url), "utf8").split("\n");
  }

  #find(start) {
    const starts = (line) => line.trim().replace(/\s+/g, " ").startsWith(start);
    assert.equal(this.lines.filter(starts).length, 1, `lines that start with "${start}"`);
    return this.lines.findIndex(starts);
  }

  replace(start, line) {
    this.lines[this.#find(start)] = line;
  }

  uncomment(...starts) {
    for (const index of starts.map((start) => this.#find(`# ${start}`))) {
      this.lines[index] = this.lines[index].replace("# ", "");
    }
  }

  /** Take a commented choice in place of the one that stands. */
  choose(start, standing) {
    this.replace(standing, "");
    this.uncomment(start);
  }

  /** The text, with every key of `values` replaced. */
  filled(values) {
    const fill = (text, [sample, value]) => text.split(sample).join(value);
    return Object.entries(values).reduce(fill, this.lines.join("\n"));
  }
}

/** Each runs its file on `port`, before a daemon at `host` or `socket`. */
const PROXIES = {
  nginx(port, { host, socket, prefix, login, idle }) {
    const config = new Config("nginx.conf");
    const users = join(folder, `users-${port}`);
    config.replace("listen 80;", `listen 127.0.0.1:${port};`);
    if (socket) {
      config.choose("server unix:", "server 127.0.0.1");
    }
    if (prefix) {
      config.choose("location /life/", "location / ");
    }
    if (prefix === "stripped") {
      config.choose("proxy_pass http://lifed/;", "proxy_pass http://lifed;");
    }
    if (login) {
      config.uncomment("auth_basic ", "auth_basic_user_file");
      writeFileSync(users, `ada:${LOGIN_HASH}\n`);
    }
    if (idle) {
      config.replace("proxy_read_timeout", `proxy_read_timeout ${idle};`);
    }
    const site = config.filled({
      "127.0.0.1:8080;": `${host};`,
      "/run/lifed/lifed.sock": socket,
      "/etc/nginx/lifed.htpasswd": users,
    });
    return startNginx(port, site);
  },

  Caddy(port, { host, socket, prefix, login, idle }) {
    const config = new Config("Caddyfile");
    config.replace("life.example.org {", `http://:${port} {`);
    if (socket) {
      config.choose("to unix/", "to 127.0.0.1");
    } else {
      config.replace("to 127.0.0.1", `to ${host}`);
    }
    if (prefix) {
      config.choose(prefix === "kept" ? "handle /life/" : "handle_path /life/", "handle {");
      config.uncomment("redir");
    }
    if (login) {
      config.uncomment("basicauth", "USER HASH", "}");
    }
    if (idle) {
      config.replace("transport http {", `transport http {\nread_timeout ${idle}`);
    }
    const site = config.filled({
      "/run/lifed/lifed.sock": socket,
      "USER HASH": `ada ${LOGIN_HASH}`,
    });
    return startCaddy(port, site);
  },
};

/** A daemon with the settings that the files ask for. */
function startBackEnd({ socket, prefix }, env = {}) {
  const LIFED_PUBLIC_URL = `https://life.example.org/${prefix ? "life/" : ""}`;
  return startDaemon({
    direct: true,
    args: socket ? ["--listen", `unix:${socket}`] : [],
    env: { LIFED_PUBLIC_URL, LIFED_TRUSTED_PROXY: socket ? "unix" : "127.0.0.1", ...env },
  });
}

/** A proxy before the daemon, and a visitor whose browser has logged in if it must. */
async function startFrontEnd(name, daemon, layout) {
  const port = await freePort();
  const proxy = await PROXIES[name](port, { ...layout, host: new URL(daemon.url).host });
  const url = new URL(`http://127.0.0.1:${port}/${layout.prefix ? "life/" : ""}`);
  const headers = { Origin: url.origin, ...(layout.login && LOGIN) };
  const agent = new http.Agent({ localAddress: VISITOR });
  const streamUrl = (session) => `ws://${url.host}${url.pathname}api/v1/sessions/${session}/stream`;
  return {
    url,
    stop: proxy.stop,
    visitor: new Client(url, { headers, agent }),
    watch: (session, options) => watch({ streamUrl }, session, { headers, ...options }),
  };
}

function behavesAsTheDaemon(name, layout, backEnd) {
  let front;
  let visitor;
  before(async () => {
    front = await startFrontEnd(name, backEnd(), layout);
    visitor = front.visitor;
  });
  after(() => front.stop());

  it("passes REST, with keys, refusals and a Location that leads back", async () => {
    const made = await visitor.request("POST", "/sessions", { guest: "none" });
    const path = `/sessions/${made.body.name}`;
    assert.equal(made.headers.location, `${front.url.pathname}api/v1${path}`);
    assertProblem(await visitor.request("GET", path), 401, "unauthorized");
    assert.equal(
      (await visitor.with({ "Lifed-Key": made.body.owner_key }).get(path)).role,
      "owner",
    );
    const foreign = await visitor.request("GET", "/", "", { Origin: "http://other.test" });
    assertProblem(foreign, 403, "foreign_origin");
  });

  it("passes a body of 2 MiB", async () => {
    const { path } = await createSession(visitor);
    assert.equal((await visitor.put(`${path}/board`, "3o!".padStart(2 ** 21))).population, 3);
  });

  it("passes each event as it comes", async () => {
    const { path } = await createSession(visitor);
    for (const Accept of ["*/*", "text/event-stream"]) {
      const events = await visitor.subscribe(`${path}/events`, { Accept });
      await events.next("state");
      const { revision } = await visitor.post(`${path}/edits`, { op: "place", pattern: "block" });
      assert.equal((await events.next("edit")).revision, revision);
      events.close();
    }
  });

  it("passes the WebSocket, with a key", async () => {
    const { path, state } = await createSession(visitor);
    const viewer = await front.watch(state.name, { binary: true, key: state.owner_key });
    assert.equal(viewer.state.role, "owner");
    await viewer.reach(await visitor.post(`${path}/edits`, set([1, 2])));
    await viewer.look({ x: 0, y: 0, width: 8, height: 8 });
    assert.deepEqual(viewer.board.cells(), [[1, 2]]);
    await viewer.close();
  });

  it("serves all that the pages link to, from under their own root", async () => {
    for (const page of ["", "s/any"]) {
      const links = [...(await visitor.get(page)).matchAll(/(?:href|src)="([^"]+)"/g)];
      assert.ok(links.some(([, link]) => link.endsWith("main.js")));
      for (const [, link] of links) {
        const { href } = new URL(link, `${front.url}${page}`);
        assert.ok(href.startsWith(front.url), href);
        await visitor.get(href.slice(front.url.href.length));
      }
    }
  });

  it("tells the daemon the visitor's address, whatever the visitor claims", async () => {
    await visitor.request("GET", `/sessions/${name}`, "", { "X-Forwarded-For": "192.0.2.1" });
    const logged = new RegExp(`client=(\\S+) method=GET path=(\\S*)/api/v1/sessions/${name} `);
    const [, client, prefix] = await until(() => logged.exec(backEnd().log));
    assert.deepEqual([client, prefix], [VISITOR, layout.prefix === "kept" ? "/life" : ""]);
  });

  if (layout.prefix) {
    it("leads from /life to /life/", async () => {
      const { headers } = await new Client(front.url.origin, visitor.options).request(
        "GET",
        "life",
      );
      assert.equal(new URL(headers.location, front.url).href, front.url.href);
    });
  }

  if (layout.login) {
    it("lets nobody by without the login", async () => {
      const stranger = new Client(front.url);
      for (const reply of [
        await stranger.request("GET", ""),
        await stranger.request("POST", "/sessions"),
        await upgrade(stranger, "/sessions/any/stream"),
      ]) {
        assert.equal(reply.status, 401);
        assert.match(reply.headers["www-authenticate"], /^Basic/);
      }
    });
  }
}

const socket = join(folder, "lifed.sock");
for (const [title, layout] of Object.entries({
  "at the root, over TCP": {},
  "at the root, over a socket, behind a login": { socket, login: true },
  "under /life/ kept, over TCP, behind a login": { prefix: "kept", login: true },
  "under /life/ stripped, over a socket": { prefix: "stripped", socket },
})) {
  describe(title, () => {
    let daemon;
    before(async () => {
      daemon = await startBackEnd(layout);
    });
    after(() => daemon.stop());
    for (const name of Object.keys(PROXIES)) {
      describe(name, () => behavesAsTheDaemon(name, layout, () => daemon));
    }
  });
}

describe("a proxy that cuts streams after 4 s of silence", () => {
  async function openStreams(t, name, daemon) {
    const front = await startFrontEnd(name, daemon, { idle: "4s" });
    t.after(() => front.stop());
    const { path, state } = await createSession(daemon.guest);
    const viewer = await front.watch(state.name);
    const events = await front.visitor.subscribe(`${path}/events`);
    return { viewer, events, edit: () => daemon.guest.post(`${path}/edits`, set([0, 0])) };
  }

  it("cuts those without pings and heartbeats, and leaves older ones with them", async (t) => {
    const pinging = await startBackEnd({}, { LIFED_PING_INTERVAL: "1s" });
    t.after(() => pinging.stop());
    const silent = await startBackEnd({}, { LIFED_PING_INTERVAL: "1h" });
    t.after(() => silent.stop());
    const compare = async (name) => {
      const kept = await openStreams(t, name, pinging);
      const cut = await openStreams(t, name, silent);
      await until(() => cut.viewer.socket.readyState === cut.viewer.socket.CLOSED, `${name}'s cut`);
      await cut.events.ended;
      await kept.viewer.reach(await kept.edit());
      await kept.events.next("edit");
      kept.events.close();
      await kept.viewer.close();
    };
    await Promise.all(Object.keys(PROXIES).map(compare));
  });
});
