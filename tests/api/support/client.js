// A REST client on node:http, which unlike fetch() lets a test set Host and Origin.
import assert from "node:assert/strict";
import http from "node:http";
import { createInterface } from "node:readline";
import { PATIENCE_MS, until } from "./wait.js";

async function readReply(response) {
  const bytes = Buffer.concat(await response.toArray());
  const isJson = /json$/.test(response.headers["content-type"] ?? "");
  const parse = isJson && bytes.length > 0 && !response.headers["content-encoding"];
  const body = parse ? JSON.parse(bytes) : bytes.toString();
  return { status: response.statusCode, headers: response.headers, body, bytes };
}

/** Assert that a reply is a problem document with this status and code, and return it. */
export function assertProblem(reply, status, code, detail = /./) {
  assert.deepEqual([reply.status, reply.body.code], [status, code], JSON.stringify(reply.body));
  assert.equal(reply.headers["content-type"], "application/problem+json");
  assert.equal(reply.body.status, status);
  assert.ok(reply.body.title);
  assert.match(reply.body.detail, detail);
  return reply.body;
}

/**
 * Paths that start with "/" are under /api/v1; others, such as "healthz", are under the root.
 * A body that is not a string or a Buffer is sent as JSON.
 *
 * get(), post(), put(), patch() and delete() assert success and give the reply's body.
 * request() gives `{status, headers, body, bytes}` whatever the status.
 */
export class Client {
  constructor(url, { headers = {}, agent, socketPath } = {}) {
    this.url = url;
    this.options = { headers, agent, socketPath };
  }

  /** The same client with more headers. */
  with(headers) {
    const merged = { ...this.options.headers, ...headers };
    return new Client(this.url, { ...this.options, headers: merged });
  }

  withKey(key) {
    return this.with({ Authorization: `Bearer ${key}` });
  }

  /** Begin a request, for the caller to end. `reply` rejects if the connection is cut. */
  begin(method, path, headers = {}) {
    const { hostname, port, pathname } = new URL(this.url);
    const request = http.request({
      ...this.options,
      host: hostname.replace(/[[\]]/g, ""),
      port,
      path: pathname + (path.startsWith("/") ? `api/v1${path}` : path),
      method,
      headers: { ...this.options.headers, ...headers },
      timeout: 2 * PATIENCE_MS,
    });
    request.on("timeout", () => request.destroy(new Error(`no reply to ${method} ${path}`)));
    const response = new Promise((resolve, reject) => {
      request.on("response", resolve).on("error", reject);
    });
    response.catch(() => {});
    return { request, response, reply: () => response.then(readReply) };
  }

  request(method, path, body = "", headers = {}) {
    const bytes = typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const length = bytes.length > 0 ? { "Content-Length": Buffer.byteLength(bytes) } : {};
    const { request, reply } = this.begin(method, path, { ...length, ...headers });
    request.end(bytes);
    return reply();
  }

  async succeed(method, path, body) {
    const reply = await this.request(method, path, body);
    assert.ok(reply.status < 300, `${method} ${path}: ${reply.status} ${reply.bytes}`);
    return reply.body;
  }

  get = (path) => this.succeed("GET", path);
  post = (path, body) => this.succeed("POST", path, body);
  put = (path, body) => this.succeed("PUT", path, body);
  patch = (path, body) => this.succeed("PATCH", path, body);
  delete = (path) => this.succeed("DELETE", path);

  /**
   * Subscribe to an endless reply. `lines` and `events` grow as it arrives; `next(type)` waits for
   * the next event of that type, passing over others; `ended` resolves when the reply is over.
   */
  async subscribe(path, headers = {}) {
    const begun = this.begin("GET", path, headers);
    begun.request.end();
    const response = await begun.response;
    assert.equal(response.statusCode, 200);
    const lines = [];
    const events = [];
    const reader = createInterface({ input: response }).on("error", () => {});
    reader.on("line", (line) => {
      lines.push(line);
      if (/^(data: )?\{/.test(line)) {
        events.push(JSON.parse(line.replace(/^data: /, "")));
      }
    });
    let seen = 0;
    const take = (type) => {
      const index = events.findIndex((event, i) => i >= seen && event.type === type);
      seen = index < 0 ? seen : index + 1;
      return events[index];
    };
    return {
      headers: response.headers,
      lines,
      events,
      reader,
      next: (type) => until(() => take(type), `an event of type ${type}`),
      ended: new Promise((resolve) => response.on("close", resolve)),
      close: () => begun.request.destroy(),
    };
  }
}
