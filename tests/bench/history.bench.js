// History and storage, through the running daemon.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { GLIDER, metric } from "../api/support/boards.js";
import { watch } from "../api/support/viewer.js";
import { report, residentBytes } from "./report.js";
import { count, inParallel, MIB, SCALE, soup, timed, withDaemon } from "./serving.js";

async function goBack(daemon, name, rule) {
  const path = `/sessions/${name}`;
  const newest = 100_000 * SCALE;
  const before = await metric(daemon, "lifed_memory_bytes");
  await daemon.admin.post("/sessions", { name, rule, edits: soup(1024) });
  await daemon.admin.post(`${path}/seek`, { generation: newest });
  const held = (await metric(daemon, "lifed_memory_bytes")) - before;
  report(`${name}: board and history at ${count(newest)}`, {
    ours: held / MIB,
    unit: "MiB",
    atMost: 64,
  });

  let slowest = 0;
  for (let i = 1; i <= 200; i++) {
    // Half of them among the early generations, which cost the most.
    const generation = (i * 61_803) % (i % 2 === 0 ? newest : 3001);
    const { wall } = await timed(daemon, () => daemon.admin.post(`${path}/seek`, { generation }));
    slowest = Math.max(slowest, wall);
  }
  report(`${name}: slowest of 200 seeks`, { ours: slowest, unit: "ms", atMost: 50 });

  await daemon.admin.post(`${path}/seek`, { generation: newest });
  const viewer = await watch(daemon, name, { binary: true, query: { fps: 60 } });
  await daemon.admin.patch(path, { running: true, direction: "reverse", speed: 60 });
  await viewer.until(() => viewer.frame.generation < newest - 10);
  const first = viewer.frames.length;
  const { wall, cpu } = await timed(daemon, () => delay(5000));
  const shown = viewer.frames.slice(first);
  assert.equal(shown[0].generation - shown.at(-1).generation, shown.length - 1);
  const pace = Math.round((shown.length / wall) * 1000);
  report(`${name}: reverse play, watched`, { ours: pace, unit: "gen/s", atLeast: 60 });
  report(`${name}: its CPU a generation`, { ours: cpu / shown.length, unit: "ms" });
  await viewer.close();
  await daemon.admin.delete(path);
}

async function manyStored(daemon) {
  const total = 10_000 * SCALE;
  await inParallel(total, 64, (i) => daemon.admin.put(`/sessions/s${i}/board`, GLIDER));
  const busy = await timed(daemon, () => delay(3000).then(() => timed(daemon, () => delay(5000))));
  const idle = { ours: (busy.result.cpu / busy.result.wall) * 100, unit: "% of a core" };
  report(`${count(total)} paused sessions`, { ...idle, atMost: 0.1 });
  await daemon.halt();
  const started = performance.now();
  await daemon.start();
  await daemon.admin.get("readyz");
  const ready = performance.now() - started;
  report(`${count(total)} stored sessions: ready`, {
    ours: ready,
    unit: "ms",
    atMost: 1000 * SCALE,
  });
  assert.equal((await daemon.admin.post(`/sessions/s${total - 1}/step`)).population, 5);
  report("  resident", { ours: residentBytes(daemon.pid) / MIB, unit: "MiB", atMost: 100 * SCALE });
}

async function longPlay(daemon) {
  const settings = { edits: soup(256), running: true, speed: "max" };
  // Seeds on a torus never calms down, so nothing sleeps and every checkpoint is full size.
  await daemon.admin.post("/sessions", { ...settings, name: "long", rule: "B2/S:T256,256" });
  const useAt = async (generation) => {
    while ((await daemon.admin.get("/sessions/long")).generation < generation) {
      await delay(100);
    }
    return [residentBytes(daemon.pid) / MIB, (await metric(daemon, "lifed_store_bytes")) / MIB];
  };
  const [half, whole] = [await useAt(5e6 * SCALE), await useAt(1e7 * SCALE)];
  const title = `256x256 torus at ${count(1e7 * SCALE)}`;
  report(`${title}: resident`, {
    ours: whole[0],
    unit: "MiB",
    peer: "halfway",
    theirs: half[0],
    atMost: 1.1,
  });
  // The write-ahead log fills its 4 MiB and is then used again.
  report(`${title}: disk`, { ours: whole[1], unit: "MiB", atMost: 5 });
}

await withDaemon([], async (daemon) => {
  await goBack(daemon, "plane", "B3/S23");
  await goBack(daemon, "torus", "B3/S23:T1024,1024");
});
await withDaemon(["--max-sessions", `${10_000 * SCALE}`], manyStored);
await withDaemon([], longPlay);
