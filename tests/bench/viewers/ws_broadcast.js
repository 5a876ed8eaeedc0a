// The peer for a broadcast: as bare_send.c, with Node's `ws`.
import { WebSocketServer } from "ws";

const [count, bytes, rate] = process.argv.slice(2).map(Number);
const payload = Buffer.alloc(bytes);
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => {
  console.log(server.address().port);
});

server.on("connection", (socket) => {
  socket.on("error", () => {}).on("close", () => process.exit());
  if (server.clients.size === count) {
    setInterval(() => server.clients.forEach((client) => client.send(payload)), 1000 / rate);
  }
});
