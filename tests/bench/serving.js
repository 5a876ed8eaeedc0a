// What the benchmarks of the running daemon share.
import { startDaemon } from "../api/support/daemon.js";
import { cpuSeconds } from "./report.js";

/** $LIFED_BENCH_SCALE multiplies each workload's size, to show how its costs grow. */
export const SCALE = Number(process.env.LIFED_BENCH_SCALE ?? 1);
/** The side of a square board with SCALE times the usual area. */
export const scaledSide = (usual) => 64 * Math.round((usual * Math.sqrt(SCALE)) / 64);
export const MIB = 2 ** 20;

export const count = (number) => number.toLocaleString("en-US");

/** A 50% soup from seed 1, about the origin. */
export function soup(side, seed = 1) {
  return { op: "soup", box: { x: -side / 2, y: -side / 2, width: side, height: side }, seed };
}

/** Run `work(daemon)` on a quiet daemon of its own. */
export async function withDaemon(args, work) {
  const daemon = await startDaemon({ args: ["--log-level", "error", ...args], direct: true });
  try {
    return await work(daemon);
  } finally {
    await daemon.stop();
  }
}

/** The wall and CPU milliseconds of the daemon that `work()` takes, and its result. */
export async function timed(daemon, work) {
  const [cpu, wall] = [cpuSeconds(daemon.pid), performance.now()];
  const result = await work();
  return { wall: performance.now() - wall, cpu: (cpuSeconds(daemon.pid) - cpu) * 1000, result };
}

/** Call `work(i)` for each i below `total`, `width` at a time. */
export function inParallel(total, width, work) {
  let next = 0;
  const lane = async () => {
    while (next < total) {
      await work(next++);
    }
  };
  return Promise.all(Array.from({ length: width }, lane));
}
