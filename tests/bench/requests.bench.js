// Small requests from 32 clients: durable edits beside the disk's own rate of syncs, and reads.
import { closeSync, fdatasyncSync, openSync, writeSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { startDaemon } from "../api/support/daemon.js";
import { cpuSeconds, report } from "./report.js";

const CLIENTS = 32;
const SECONDS = 3;

// On bare sockets, since Node's HTTP client costs more a request than the daemon does.
async function measure(daemon, requestOf) {
  const { hostname, port } = new URL(daemon.directUrl);
  const [started, cpuBefore] = [performance.now(), cpuSeconds(daemon.pid)];
  let count = 0;
  const client = (_, index) =>
    new Promise((resolve, reject) => {
      const socket = net.connect({ port, host: hostname, noDelay: true }).setEncoding("latin1");
      let reply = "";
      const send = () => {
        const [line, body] = requestOf(index, count++);
        const headers = `Host: localhost\r\nLifed-Key: ${daemon.adminToken}`;
        socket.write(
          `${line} HTTP/1.1\r\n${headers}\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
        );
      };
      socket.on("connect", send).on("error", reject).on("close", resolve);
      socket.on("data", (text) => {
        reply += text;
        if (!reply.endsWith("}\n")) {
          return;
        }
        if (!reply.startsWith("HTTP/1.1 200")) {
          socket.destroy(new Error(reply));
        } else if (performance.now() - started < SECONDS * 1000) {
          reply = "";
          send();
        } else {
          socket.end();
        }
      });
    });
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return {
    rate: (count * 1000) / (performance.now() - started),
    cpuMicroseconds: ((cpuSeconds(daemon.pid) - cpuBefore) * 1e6) / count,
  };
}

function syncsPerSecond(folder) {
  const file = openSync(join(folder, "probe"), "w");
  let count = 0;
  for (const end = performance.now() + 1000; performance.now() < end; count++) {
    writeSync(file, Buffer.alloc(4096));
    fdatasyncSync(file);
  }
  closeSync(file);
  return count;
}

const daemon = await startDaemon({ direct: true, args: ["--log-level", "warn"] });
try {
  for (let i = 0; i < CLIENTS; i++) {
    await daemon.admin.post("/sessions", { name: `s${i}` });
  }
  const edit = (session, n) => [
    `POST /api/v1/sessions/s${session}/edits`,
    `{"op":"set","cells":[[${n % 256},${(n >> 8) % 256}]]}`,
  ];
  report("the disk: syncs of one page", { ours: syncsPerSecond(daemon.data), unit: "/s" });
  for (const [name, requestOf, atLeast] of [
    ["durable edits to one session", (_, n) => edit(0, n), 3000],
    ["durable edits to a session each", edit, 3000],
    ["states", (index) => [`GET /api/v1/sessions/s${index}`, ""]],
  ]) {
    const { rate, cpuMicroseconds } = await measure(daemon, requestOf);
    report(`${CLIENTS} clients: ${name}`, { ours: rate, unit: "/s", atLeast });
    report("  the daemon's CPU for each", { ours: cpuMicroseconds, unit: "µs" });
  }
} finally {
  await daemon.stop();
}
