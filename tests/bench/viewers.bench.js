// What watching costs the daemon, in its own CPU time and memory. Arguments choose workloads.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fdatasyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startDaemon } from "../api/support/daemon.js";
import { until } from "../api/support/wait.js";
import { best, cpuSeconds, percentile, report, residentBytes } from "./report.js";
import { Crowd } from "./viewers/crowd.js";

const SPEED = 10;
const WINDOW_MS = 2000;
const here = (file) => fileURLToPath(new URL(`viewers/${file}`, import.meta.url));
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const figure = (count) => count.toLocaleString("en-US");

/** Start 50x50 soups playing, each at a moment of its own, and give their names. */
async function soups(daemon, count, settings = { running: true, speed: SPEED }) {
  const box = { x: -25, y: -25, width: 50, height: 50 };
  const names = times(count, (i) => `soup-${i}`);
  for (const [seed, name] of names.entries()) {
    const edits = [{ op: "soup", box, density: 0.35, seed }];
    await daemon.admin.post("/sessions", { name, rule: "B3/S23:T50,50", edits, ...settings });
  }
  return names;
}

/** Give each session so many viewers, and wait until all have had a frame. */
async function audience(daemon, names, each, query) {
  const urls = names.flatMap((name) => times(each, () => daemon.streamUrl(name, query)));
  const crowd = await Crowd.gather(urls, daemon.adminToken);
  await until(() => crowd.viewers.every(({ frames }) => frames > 0));
  return crowd;
}

/** The CPU microseconds that a process takes for each frame that the crowd gets. */
function costOfFrame(pid, crowd) {
  return best(3, async () => {
    const [cpu, frames] = [cpuSeconds(pid), crowd.frames];
    await delay(WINDOW_MS);
    return ((cpuSeconds(pid) - cpu) * 1e6) / (crowd.frames - frames);
  });
}

async function costAtPeer([program, ...args], viewers, bytes) {
  const child = spawn(program, [...args, viewers, bytes, SPEED], { stdio: ["ignore", "pipe", 2] });
  try {
    const url = `ws://127.0.0.1:${Number(await once(child.stdout, "data"))}/`;
    const crowd = await Crowd.gather(times(viewers, () => url));
    const cost = await costOfFrame(child.pid, crowd);
    crowd.disperse();
    return cost;
  } finally {
    child.kill();
  }
}

async function broadcast(daemon, boards, each, query = "") {
  const crowd = await audience(daemon, await soups(daemon, boards), each, query);
  const ours = await costOfFrame(daemon.pid, crowd);
  crowd.disperse();
  await daemon.halt();

  const bareSend = join(daemon.data, "bare_send");
  execFileSync("cc", ["-O2", "-o", bareSend, here("bare_send.c")]);
  const bytes = Math.round(crowd.bytes / crowd.frames);
  const workload = `${boards} x ${figure(each)} viewers${query && ", no labels"}, a ${bytes}-byte frame`;
  for (const [peer, command, atMost] of [
    ["send()", [bareSend], 1.5],
    ["Node ws", [process.execPath, here("ws_broadcast.js")], 1],
  ]) {
    const theirs = await costAtPeer(command, boards * each, bytes);
    report(workload, { ours, unit: "µs", peer, theirs, atMost });
  }
}

/** The share of its frames that the slowest viewer gets, and the cores that the daemon takes. */
async function pace(daemon, crowd, rate) {
  const earlier = crowd.viewers.map(({ frames }) => frames);
  const [cpu, started] = [cpuSeconds(daemon.pid), performance.now()];
  await delay(5 * WINDOW_MS);
  const seconds = (performance.now() - started) / 1000;
  const fewest = Math.min(...crowd.viewers.map(({ frames }, i) => frames - earlier[i]));
  return {
    percent: Math.min(100, (100 * fewest) / Math.floor(seconds * rate)),
    cores: (cpuSeconds(daemon.pid) - cpu) / seconds,
  };
}

async function multitude(daemon, count) {
  const names = await soups(daemon, 1, { running: true, speed: 5 });
  const memory = residentBytes(daemon.pid);
  const crowd = await audience(daemon, names, count, "?fps=5");
  const { percent, cores } = await pace(daemon, crowd, 5);
  const each = (residentBytes(daemon.pid) - memory) / count / 1000;
  crowd.disperse();
  const workload = `${figure(count)} viewers at 5 fps`;
  report(`${workload}, frames at the slowest`, { ours: percent, unit: "%", atLeast: 95 });
  report(`${workload}, memory each`, { ours: each, unit: "KB", atMost: 10 });
  report(`${workload}, CPU`, { ours: cores, unit: "cores" });
}

async function manySessions(daemon, count) {
  const crowd = await audience(daemon, await soups(daemon, count), 1);
  const { percent, cores } = await pace(daemon, crowd, SPEED);
  crowd.disperse();
  const workload = `${figure(count)} watched 50x50 soups at 10 a second`;
  report(`${workload}, CPU`, { ours: cores, unit: "cores", atMost: count / 2000 });
  report(`${workload}, slowest`, { ours: percent, unit: "%", atLeast: 95 });
}

async function latency(daemon, count) {
  const [name] = await soups(daemon, 1, {});
  const crowd = await audience(daemon, [name], count, "?fps=60");
  const file = openSync(join(daemon.data, "sync-probe"), "w");
  const [waits, syncs] = [[], []];
  for (let i = 0; i < 300; i++) {
    await delay(25);
    const due = crowd.frames + count;
    const arrived = new Promise((resolve) => {
      crowd.onFrame = () => crowd.frames === due && resolve(performance.now());
    });
    const edit = { op: "place", text: "o!", x: i % 20, y: 0, mode: "xor" };
    const sent = performance.now();
    await daemon.admin.post(`/sessions/${name}/edits`, edit);
    waits.push((await arrived) - sent);

    const began = performance.now();
    writeSync(file, Buffer.alloc(4096));
    fdatasyncSync(file);
    syncs.push(performance.now() - began);
  }
  closeSync(file);
  crowd.disperse();
  const workload = `edit to the last of ${figure(count)} viewers`;
  report(`${workload}, median`, { ours: percentile(waits, 0.5), unit: "ms" });
  const atMost = 20 + percentile(syncs, 0.99);
  report(`${workload}, 99% (20 + sync)`, { ours: percentile(waits, 0.99), unit: "ms", atMost });
}

const workloads = {
  "one-board": (daemon) => broadcast(daemon, 1, 2000),
  "many-boards": (daemon) => broadcast(daemon, 500, 4),
  "many-boards-bare": (daemon) => broadcast(daemon, 500, 4, "?labels=false"),
  multitude: (daemon) => multitude(daemon, 9000),
  latency: (daemon) => latency(daemon, 100),
  sessions: (daemon) => manySessions(daemon, 1000),
};

// Ten times the size, as far as the descriptors of one machine go. Run only when named.
const larger = {
  "one-board-large": (daemon) => broadcast(daemon, 1, 9000),
  "latency-large": (daemon) => latency(daemon, 1000),
  "sessions-large": (daemon) => manySessions(daemon, 3000),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads);
for (const name of chosen) {
  const daemon = await startDaemon({ direct: true, args: ["--log-level", "warn"] });
  try {
    await { ...workloads, ...larger }[name](daemon);
  } finally {
    await daemon.stop();
  }
}
