// The engine as its users meet it: a step over REST, history and storage included, beside bgolly.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { GLIDER, GOSPER_GUN } from "../api/support/boards.js";
import { watch } from "../api/support/viewer.js";
import { best, percentile, report } from "./report.js";
import { count, inParallel, SCALE, soup, timed, withDaemon } from "./serving.js";

const golly = (path) => readFileSync(`/usr/share/golly/Patterns/${path}`);
const LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!";

/** bgolly's CPU milliseconds for a file, less those that loading it takes. */
async function bgolly(file, algorithm, generations) {
  const run = async (last) => {
    const steps = algorithm === "QuickLife" ? ["-i", "1"] : [];
    const args = ["bgolly", "-a", algorithm, "-q", "-q", ...steps, "-m", `${last}`, file];
    const script = 'TIMEFORMAT="%3U %3S"; { time "$@" >/dev/null 2>&1; } 2>&1';
    const { stdout } = await promisify(execFile)("bash", ["-c", script, "-", ...args]);
    return stdout.split(" ").reduce((sum, part) => sum + Number(part) * 1000, 0);
  };
  return (await run(generations)) - (await run(0));
}

/** The least `cpu` or `wall` milliseconds that the step takes on a fresh session. */
function stepTime(daemon, create, generations, population, clock = "cpu") {
  return best(3, async () => {
    await create();
    const time = await timed(daemon, () => daemon.admin.post("/sessions/b/step", { generations }));
    assert.ok(SCALE !== 1 || time.result.population === population, `${time.result.population}`);
    await daemon.admin.delete("/sessions/b");
    return time[clock];
  });
}

async function besideBgolly(daemon) {
  await daemon.admin.post("/sessions", { name: "soup", edits: soup(1024) });
  const workloads = [
    ["1024x1024 soup", await daemon.admin.get("/sessions/soup/board"), 10_000, 35_335, 5],
    ["Lidka", LIDKA, 29_055, 1625, 4],
    ["Gosper gun", GOSPER_GUN, 100_000, 16_713, 4],
    ["breeder", golly("Life/Breeders/breeder.lif"), 10_000, 142_528, 4],
    [
      "Turing machine",
      golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle"),
      2 ** 30,
      36_606,
      4,
    ],
    ["metapixel galaxy", golly("HashLife/metapixel-galaxy.mc.gz"), 2 ** 24, 7_675_465, 4],
  ];
  for (const [name, pattern, usual, population, atLeast] of workloads) {
    const generations = usual * SCALE;
    const algorithm = usual > 1e6 ? "HashLife" : "QuickLife";
    // QuickLife's time grows with the square of these two's, or the cube.
    if (SCALE !== 1 && (name === "Gosper gun" || name === "breeder")) {
      continue;
    }
    const file = join(daemon.data, name.includes("galaxy") ? "peer.mc.gz" : "peer.rle");
    writeFileSync(
      file,
      typeof pattern === "string" && !pattern.startsWith("#")
        ? `x = 0, y = 0\n${pattern}`
        : pattern,
    );
    const load = () => daemon.admin.put("/sessions/b/board", pattern);
    const ours = await stepTime(daemon, load, generations, population);
    const theirs = await best(usual === 100_000 || name === "breeder" ? 1 : 3, () =>
      bgolly(file, algorithm, generations),
    );
    report(`${name}, ${count(generations)} generations`, {
      ours,
      unit: "ms",
      peer: algorithm,
      theirs,
      atMost: 1 / atLeast,
    });
  }
}

function torusTime(daemon, side, generations, population, clock) {
  const settings = { name: "b", rule: `B3/S23:T${side},${side}`, edits: soup(side) };
  const create = () => daemon.admin.post("/sessions", settings);
  return stepTime(daemon, create, generations * SCALE, population, clock);
}

async function tori(daemon) {
  for (const [side, generations, population] of [
    [1024, 1000, 44_845],
    [4096, 100, 1_585_872],
  ]) {
    const ms = await torusTime(daemon, side, generations, population, "cpu");
    const ours = (side * side * generations * SCALE) / ms / 1e6;
    report(`${side}x${side} torus soup, one worker`, { ours, unit: "Gcell/s", atLeast: 50 });
  }
}

async function secondWorker() {
  const time = (workers) =>
    withDaemon(["--workers", workers], async (daemon) => {
      const settings = { name: "b", rule: "B3/S23:T4096,4096", edits: soup(4096) };
      await daemon.admin.post("/sessions", settings);
      const step = () => daemon.admin.post("/sessions/b/step", { generations: 1000 * SCALE });
      return best(3, async () => (await timed(daemon, step)).wall);
    });
  const [theirs, ours] = [await time("1"), await time("2")];
  report("4096x4096 torus soup, two workers, wall time", {
    ours,
    unit: "ms",
    peer: "one",
    theirs,
    atMost: 1 / 1.7,
  });
}

async function besideRunaways(daemon) {
  const runaways = 20 * SCALE;
  const chaos = { rule: "B2/S:T1024,1024", edits: soup(1024), running: true, speed: "max" };
  await inParallel(runaways, 4, () => daemon.admin.post("/sessions", chaos));
  await daemon.admin.put("/sessions/small/board?rule=B3/S23:T50,50", GLIDER);
  await daemon.admin.patch("/sessions/small", { running: true, speed: 30 });
  const viewer = await watch(daemon, "small", { binary: true });
  const first = viewer.frame.generation;
  const times = [];
  const { wall } = await timed(daemon, async () => {
    for (let i = 0; i < 600; i++) {
      const started = performance.now();
      await (i % 2 === 0
        ? daemon.admin.get("/sessions/small/board")
        : daemon.admin.post("/sessions/small/edits", { op: "set", cells: [[20, -20]] }));
      times.push(performance.now() - started);
      await delay(5);
    }
  });
  const pace = ((viewer.frame.generation - first) / wall) * 1000;
  report(`a small board beside ${runaways} runaways: pace`, {
    ours: pace,
    unit: "gen/s",
    peer: "set",
    theirs: 30,
    atLeast: 0.98,
  });
  report("  its reads and edits, 99th percentile", {
    ours: percentile(times, 0.99),
    unit: "ms",
    atMost: 50,
  });
  await viewer.close();
}

await withDaemon(["--workers", "1"], async (daemon) => {
  await besideBgolly(daemon);
  await tori(daemon);
});
await secondWorker();
await withDaemon([], besideRunaways);
