// The process of a real proxy, which ends with the test at the latest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { until } from "./wait.js";

function accepts(port) {
  return new Promise((resolve) => {
    const socket = net.connect(port, "127.0.0.1", () => resolve(socket.destroy()));
    socket.on("error", () => resolve(false));
  });
}

/**
 * Run a program with `folder` as its home, until it accepts on `port`. Returns `{stop}`, which
 * removes the folder too.
 */
export async function runProxy(program, args, port, folder) {
  const log = join(folder, "error.log");
  const stderr = openSync(log, "a");
  const child = spawn(program, args, {
    cwd: folder,
    env: { HOME: folder, PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", stderr],
  });
  closeSync(stderr);
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  await until(() => {
    if (child.exitCode !== null) {
      throw new Error(`${program} did not start: ${readFileSync(log, "utf8")}`);
    }
    return accepts(port);
  }, program);
  return {
    async stop() {
      process.off("exit", kill);
      kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
