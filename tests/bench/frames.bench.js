// The size of binary frames beside JSON cell lists, and the time that the page's decoder takes.
import { FrameDecoder } from "../../static/protocol/decoder.js";
import { startDaemon } from "../api/support/daemon.js";
import { watch } from "../api/support/viewer.js";
import { best, report } from "./report.js";
import { scaledSide } from "./serving.js";

const FRAMES = 50;

async function soup(daemon, name, width, height, rule = `B3/S23:T${width},${height}`) {
  const box = { x: -width / 2, y: -height / 2, width, height };
  const edits = [{ op: "soup", box, density: 0.5, seed: 1 }];
  await daemon.admin.post("/sessions", { name, rule, edits });
  return box;
}

/** Step through FRAMES generations from this one, and give what each viewer was sent. */
async function record(daemon, name, generation, optionsOfEach) {
  const path = `/sessions/${name}`;
  await daemon.admin.post(`${path}/seek`, { generation });
  const viewers = await Promise.all(optionsOfEach.map((options) => watch(daemon, name, options)));
  for (let i = 0; i < FRAMES; i++) {
    const state = await daemon.admin.post(`${path}/step`);
    await Promise.all(viewers.map((viewer) => viewer.reach(state)));
  }
  await Promise.all(viewers.map((viewer) => viewer.close()));
  return viewers;
}

async function sizes(daemon, name, rule) {
  const side = scaledSide(256);
  const box = await soup(daemon, name, side, side, rule);
  for (const generation of [1000, 5000]) {
    const viewers = await record(daemon, name, generation, [
      { binary: true, query: box },
      { query: { ...box, labels: false } },
    ]);
    const [ours, theirs] = viewers.map(
      ({ frames }) => frames.slice(1).reduce((sum, { bytes }) => sum + bytes, 0) / FRAMES,
    );
    const workload = `${side}x${side} soup on the ${name} at ${generation}, with labels`;
    report(workload, { ours, unit: "bytes", peer: "JSON cells", theirs, atMost: 0.1 });
  }
}

async function decoding(daemon) {
  const query = await soup(daemon, "screen", 1920, 1080);
  for (const generation of [10, 300, 3000]) {
    const messages = [];
    const onFrame = (_, __, bytes) => messages.push(bytes);
    const [viewer] = await record(daemon, "screen", generation, [{ binary: true, query, onFrame }]);
    const ours = await best(10, () => {
      const decoder = new FrameDecoder();
      decoder.decode(messages[0]);
      const started = process.cpuUsage();
      messages.slice(1).forEach((bytes) => decoder.decode(bytes));
      const { user, system } = process.cpuUsage(started);
      return (user + system) / 1000 / (messages.length - 1);
    });
    const labels = viewer.board.labels?.count ?? "no";
    report(`decode 1920x1080 at ${generation}, ${labels} labels`, { ours, unit: "ms", atMost: 2 });
  }
}

const daemon = await startDaemon({ direct: true, args: ["--log-level", "warn"] });
try {
  await sizes(daemon, "torus");
  await sizes(daemon, "plane", "B3/S23");
  await decoding(daemon);
} finally {
  await daemon.stop();
}
