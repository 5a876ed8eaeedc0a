// HTTP by hand, for what a well-behaved client would never send.
import { once } from "node:events";
import net from "node:net";
import { until } from "./wait.js";

/** Connect straight to the daemon. `text` grows with what it sends. */
export async function connectRaw(daemon) {
  const { hostname, port } = new URL(daemon.directUrl);
  const socket = net.connect(port, hostname);
  await once(socket, "connect");
  const raw = {
    socket,
    text: "",
    closed: new Promise((resolve) => socket.on("close", resolve)),
    send: (text) => socket.write(text),
    /** Wait for a status line, and give the first one's number. */
    status: async () => Number((await until(() => /^HTTP\/1\.. (\d+)/.exec(raw.text)))[1]),
  };
  socket.on("data", (bytes) => (raw.text += bytes)).on("error", () => {});
  return raw;
}

export const head = (line, ...headers) =>
  [`${line} HTTP/1.1`, "Host: localhost", ...headers, "", ""].join("\r\n");

export const UPGRADE = {
  Connection: "keep-alive, Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
};

/** Ask for a WebSocket. Gives `{status: 101, socket}`, or the refusal. */
export function upgrade(client, path, headers = {}) {
  const { request, reply } = client.begin("GET", path, { ...UPGRADE, ...headers });
  request.end();
  const accepted = new Promise((resolve) => {
    request.on("upgrade", (_, socket) => resolve({ status: 101, socket: socket.resume() }));
  });
  return Promise.race([accepted, reply()]);
}
