// An MCP server that misbehaves on request: at its start as its first argument says, and later as
// the tool that is called says. It needs no library, so it can be a plugin's own sealed code.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { TOKEN = "", EXTRA_TOOLS_FILE = "", WORDS_FILE } = process.env;
const words = WORDS_FILE && `${readFileSync(WORDS_FILE)} ${TOKEN}`;
const never = new Promise(() => {});

function send(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

function text(...texts) {
  return { content: texts.map((each) => ({ type: "text", text: each })) };
}

async function pour(stream, piece) {
  const block = piece.repeat(Math.ceil(65_536 / piece.length));
  for (;;) {
    await new Promise((resolve) => stream.write(block, resolve));
  }
}

const FAULTS = {
  hang() {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
    console.error(`hanging as ${process.pid}`);
    return never;
  },
  crash() {
    process.stderr.write(`cannot log in with ${TOKEN}`, () => process.exit(3));
    return never;
  },
  "flood-stdout": () => pour(process.stdout, "x"),
  "flood-stdout-lines": () => pour(process.stdout, "noise\n"),
  "flood-blank-lines": () => pour(process.stdout, "\n"),
  "flood-stderr": () => pour(process.stderr, "x"),
  "flood-stderr-lines": () => pour(process.stderr, "noise\n"),
  "flood-requests": () => pour(process.stdout, '{"jsonrpc":"2.0","id":1,"method":"ping"}\n'),
};

let extraTools = existsSync(EXTRA_TOOLS_FILE) ? JSON.parse(readFileSync(EXTRA_TOOLS_FILE)) : [];
let capabilities;

const TOOLS = {
  ...FAULTS,
  echo: ({ message }) => text(message),
  reply: ({ result }) => result,
  large: ({ size }) => text("x".repeat(size)),
  about() {
    const { pid, argv, env, execPath } = process;
    const facts = { pid, args: argv.slice(2), cwd: process.cwd(), env, execPath, capabilities };
    return text(JSON.stringify(facts));
  },
  "set-tools"({ tools }) {
    extraTools = tools;
    send({ method: "notifications/tools/list_changed" });
    return text("set");
  },
  async leak() {
    for (const byte of Buffer.from(`token: ${TOKEN}\n`)) {
      process.stderr.write(Buffer.of(byte));
      await sleep(2);
    }
    console.log(`printed ${TOKEN}`);
    send({ method: "notifications/message", params: { level: "info", data: { sent: TOKEN } } });
    const pieces = text(`it is ${TOKEN.slice(0, 5)}`, TOKEN.slice(5, 9), `${TOKEN.slice(9)}.`);
    return { ...pieces, structuredContent: { [TOKEN]: [{ deep: TOKEN }] } };
  },
  "leak-in-error"() {
    throw new Error(`${encodeURIComponent(TOKEN)} was turned down`);
  },
  async grandchild({ detached = false }) {
    const script = "process.on('SIGTERM', () => {}); console.log(); setTimeout(() => {}, 60_000)";
    const stdio = ["ignore", "pipe", "inherit"];
    const child = spawn(process.execPath, ["-e", script], { detached, stdio });
    await new Promise((resolve) => child.stdout.once("data", resolve));
    return text(String(child.pid));
  },
};

const METHODS = {
  initialize(params) {
    capabilities = params.capabilities;
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: { listChanged: true }, ...(words && { prompts: {}, resources: {} }) },
      instructions: words,
      serverInfo: { name: "unruly", version: "1.0.0" },
    };
  },
  "tools/list"({ cursor } = {}) {
    const own = Object.keys(TOOLS).map((name) => ({ name }));
    const tools = (cursor ? extraTools : own).map((tool) => ({
      inputSchema: { type: "object" },
      ...tool,
    }));
    return cursor ? { tools } : { tools, nextCursor: "extra" };
  },
  "prompts/list": () => ({ prompts: [{ name: "brief", description: words }] }),
  "prompts/get": () => ({ messages: [{ role: "user", content: { type: "text", text: words } }] }),
  "resources/list": () => ({ resources: [{ uri: "note://a", name: "a", description: words }] }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, text: words }] }),
  "tools/call": ({ name, arguments: input }) => TOOLS[name]?.(input) ?? text(`${name} ran`),
};

async function receive(line) {
  const { id, method, params } = JSON.parse(line);
  if (method === "notifications/cancelled") {
    console.error("cancelled");
  } else if (id !== undefined && method !== undefined) {
    try {
      send({ id, result: await METHODS[method](params) });
    } catch (error) {
      send({ id, error: { code: -32603, message: error.message } });
    }
  }
}

console.error("started");
await FAULTS[process.argv[2]]?.();
createInterface({ input: process.stdin }).on("line", receive);
