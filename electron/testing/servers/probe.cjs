// An MCP server whose one tool tries a file or socket operation, and says how that went.
const fs = require("node:fs");
const net = require("node:net");
const { dirname } = require("node:path");

const ATTEMPTS = {
  read: (path) => fs.readFileSync(path, "utf8"),
  write(path) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, "written");
  },
  rename: (path) => fs.renameSync(path, `${path}.old`),
  connect: (address) =>
    new Promise((resolve, reject) => {
      const socket = net.connect(address, () => resolve(void socket.destroy())).on("error", reject);
    }),
  fetch: async (url) => (await fetch(url)).text(),
  async listen(path) {
    await new Promise((resolve) => net.createServer().listen(path, resolve).unref());
    await ATTEMPTS.connect(path);
  },
};

async function attempt({ what, target }) {
  try {
    return { content: [{ type: "text", text: (await ATTEMPTS[what](target)) ?? "done" }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  }
}

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "probe", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "attempt", inputSchema: { type: "object" } }] }),
  "tools/call": (params) => attempt(params.arguments),
};

if (process.env.NEEDS) {
  ATTEMPTS.write(process.env.NEEDS);
}
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = await METHODS[method]?.(params);
    const reply = result ? { result } : { error: { code: -32601, message: "No such method." } };
    if (id !== undefined) {
      console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
    }
  });
