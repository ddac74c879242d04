// Keeps a network namespace open, and hands its parent sockets that listen inside it.
const { createServer } = require("node:net");

process.on("message", () => {
  const server = createServer().listen(0, "127.0.0.1", () => {
    process.send?.("listening", server, () => server.close());
  });
});
process.send?.("ready");
