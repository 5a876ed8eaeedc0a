// A WebSocket client that sends exactly the bytes that it is told to.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { until } from "./wait.js";

export const [CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG] = [0, 1, 2, 8, 9, 10];

/** A masked frame. `length` may claim more than the payload has. */
export function frame(opcode, payload = "", { final = true, reserved = 0, length } = {}) {
  const bytes = Buffer.from(payload);
  const claimed = length ?? bytes.length;
  const extended = Buffer.alloc(8);
  extended.writeBigUInt64BE(BigInt(claimed));
  const size =
    claimed < 126
      ? [0x80 | claimed]
      : [...(claimed < 65536 ? [0xfe, ...extended.subarray(6)] : [0xff, ...extended])];
  const mask = [0x37, 0xfa, 0x21, 0x3d];
  const head = [(final ? 0x80 : 0) | (reserved << 4) | opcode, ...size, ...mask];
  return Buffer.concat([Buffer.from(head), bytes.map((byte, i) => byte ^ mask[i % 4])]);
}

export function closeFrame(code, reason = "") {
  return frame(CLOSE, Buffer.concat([Buffer.from([code >> 8, code & 255]), Buffer.from(reason)]));
}

/** Where the payload of the frame at `bytes[at]` starts and ends. That may be past the bytes. */
export function payloadSpan(bytes, at) {
  const short = bytes[at + 1] & 0x7f;
  const start = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
  if (start > bytes.length || short < 126) {
    return [start, start + short];
  }
  const length = short === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUIntBE(at + 4, 6);
  return [start, start + length];
}

/** The example of RFC 6455, section 1.3. */
export const NONCE = "dGhlIHNhbXBsZSBub25jZQ==";
export const ACCEPT = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";

/** An upgrade request. A header that is given as undefined is left out. */
export function upgradeRequest(url, headers = {}) {
  const { host, pathname, search } = new URL(url);
  const all = {
    Host: host,
    Upgrade: "websocket",
    Connection: "Upgrade",
    "Sec-WebSocket-Key": NONCE,
    "Sec-WebSocket-Version": "13",
    ...headers,
  };
  const lines = Object.entries(all).filter(([, value]) => value !== undefined);
  return `GET ${pathname}${search} HTTP/1.1\r\n${lines.map((line) => `${line.join(": ")}\r\n`).join("")}\r\n`;
}

/** `head` is the reply's; `frames` grows as they come; `ended` resolves when the peer hangs up. */
export class RawSocket {
  frames = [];
  #pending = Buffer.alloc(0);
  #seen = 0;

  static async connect(url) {
    const { hostname, port } = new URL(url);
    const raw = new RawSocket(net.connect({ host: hostname, port, noDelay: true }));
    await once(raw.socket, "connect");
    return raw;
  }

  /** Connect, ask to upgrade, and wait for the head of the reply. */
  static async upgrade(url, headers) {
    const raw = await RawSocket.connect(url);
    raw.send(upgradeRequest(url, headers));
    await until(() => raw.head);
    return raw;
  }

  constructor(socket) {
    this.socket = socket;
    this.ended = new Promise((resolve) => socket.on("close", resolve).on("error", () => {}));
    socket.on("data", (bytes) => {
      this.#pending = Buffer.concat([this.#pending, bytes]);
      while (this.head === undefined ? this.#takeHead() : this.#takeFrame()) {
        // Each has consumed something.
      }
    });
  }

  #takeHead() {
    const end = this.#pending.indexOf("\r\n\r\n");
    if (end >= 0) {
      this.head = this.#pending.toString("latin1", 0, end + 2);
      this.#pending = this.#pending.subarray(end + 4);
    }
    return end >= 0;
  }

  #takeFrame() {
    const bytes = this.#pending;
    const [start, end] = payloadSpan(bytes, 0);
    if (!this.head.startsWith("HTTP/1.1 101") || end > bytes.length) {
      return false;
    }
    assert.equal((bytes[0] & 0x70) | (bytes[1] & 0x80), 0, "a reserved bit or a mask");
    const payload = bytes.subarray(start, end);
    this.frames.push({ final: bytes[0] >= 0x80, opcode: bytes[0] & 15, payload });
    this.#pending = bytes.subarray(end);
    return true;
  }

  send(...pieces) {
    pieces.forEach((piece) => this.socket.write(piece));
  }

  /** The payload of the next frame with this opcode that passes the check. */
  async next(opcode, check = () => true) {
    const found = await until(() => {
      while (this.#seen < this.frames.length) {
        const candidate = this.frames[this.#seen++];
        if (candidate.opcode === opcode && check(candidate.payload)) {
          return candidate;
        }
      }
      assert.ok(!this.socket.destroyed, `it hung up before a frame with opcode ${opcode}`);
    }, `a frame with opcode ${opcode}`);
    return found.payload;
  }

  /** The next JSON message of this type. */
  async message(type) {
    return JSON.parse(await this.next(TEXT, (payload) => JSON.parse(payload).type === type));
  }

  /** Wait for a close frame, answer it, wait for the peer to hang up, and give the code. */
  async closeCode() {
    const payload = await this.next(CLOSE);
    this.socket.end(closeFrame(1000));
    await this.ended;
    return payload.length === 0 ? undefined : payload.readUInt16BE();
  }
}
