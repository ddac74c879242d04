// An MCP server over stdio, one JSON-RPC message a line. It reads no files and opens no connections.
import { createHmac } from "node:crypto";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} description
 * @property {Record<string, string>} inputs What each input is. All are required text.
 * @property {(input: Record<string, string>) => string} run Throws to report a failure.
 */

/** @typedef {{ result: object } | { error: { code: number, message: string } }} Reply */

const PROTOCOL_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/**
 * @param {Record<string, string>} input
 * @returns {string}
 */
function nextVersion({ current, commits }) {
  const parts = /^v?(\d+)\.(\d+)\.(\d+)$/.exec(current.trim());
  if (parts === null) {
    throw new Error("Give the current version as major.minor.patch, such as 1.4.2.");
  }
  const [major, minor, patch] = parts.slice(1).map(Number);
  if (/^(\w+(\([^)\n]*\))?!|BREAKING[ -]CHANGE):/m.test(commits)) {
    return major === 0 ? `0.${minor + 1}.0` : `${major + 1}.0.0`;
  }
  if (/^feat(\([^)\n]*\))?:/m.test(commits)) {
    return `${major}.${minor + 1}.0`;
  }
  return `${major}.${minor}.${patch + 1}`;
}

/**
 * @param {Record<string, string>} input
 * @returns {string}
 */
function stampNotes({ notes }) {
  const key = process.env.RELEASE_STAMP_KEY;
  if (!key) {
    throw new Error("The credential RELEASE_STAMP_KEY is not set.");
  }
  return createHmac("sha256", key).update(notes).digest("hex");
}

/** @type {Tool[]} */
const TOOLS = [
  {
    name: "next_version",
    description: "Works out the next semantic version from Conventional Commits messages.",
    inputs: {
      current: "The last released version, such as 1.4.2.",
      commits: "The commit messages since then, each starting on its own line.",
    },
    run: nextVersion,
  },
  {
    name: "stamp_notes",
    description: "Gives the HMAC-SHA256 of release notes, so that a pipeline can detect edits.",
    inputs: { notes: "The final release notes." },
    run: stampNotes,
  },
];

/**
 * @param {Tool} tool
 * @returns {object}
 */
function describeTool({ name, description, inputs }) {
  const properties = Object.fromEntries(
    Object.entries(inputs).map(([key, text]) => [key, { type: "string", description: text }]),
  );
  const inputSchema = { type: "object", properties, required: Object.keys(inputs) };
  return { name, description, inputSchema };
}

/**
 * @param {string} text
 * @param {boolean} isError
 * @returns {Reply}
 */
function toolReply(text, isError) {
  return { result: { content: [{ type: "text", text }], isError } };
}

/**
 * @param {string} name
 * @param {Record<string, string>} input
 * @returns {Reply}
 */
function callTool(name, input) {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (tool === undefined) {
    return { error: { code: -32602, message: "Unknown tool." } };
  }
  const missing = Object.keys(tool.inputs).filter((key) => typeof input[key] !== "string");
  if (missing.length > 0) {
    return toolReply(`Give ${missing.join(" and ")} as text.`, true);
  }
  try {
    return toolReply(tool.run(input), false);
  } catch (error) {
    return toolReply(/** @type {Error} */ (error).message, true);
  }
}

/**
 * @param {string} method
 * @param {Record<string, any>} params
 * @returns {Reply}
 */
function answer(method, params) {
  switch (method) {
    case "initialize": {
      const agreed = PROTOCOL_VERSIONS.find((version) => version === params.protocolVersion);
      return {
        result: {
          protocolVersion: agreed ?? PROTOCOL_VERSIONS[0],
          capabilities: { tools: {} },
          serverInfo: { name: "release-desk", version: "1.0.0" },
        },
      };
    }
    case "ping":
      return { result: {} };
    case "tools/list":
      return { result: { tools: TOOLS.map(describeTool) } };
    case "tools/call":
      return callTool(params.name, params.arguments ?? {});
    default:
      return { error: { code: -32601, message: "Unknown method." } };
  }
}

/**
 * @param {string | number | null} id
 * @param {Reply} reply
 * @returns {void}
 */
function send(id, reply) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
}

/**
 * @param {string} line
 * @returns {void}
 */
function receive(line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    send(null, { error: { code: -32700, message: "The line is not JSON." } });
    return;
  }
  // A notification has no id and gets no reply.
  if (message?.id !== undefined) {
    send(message.id, answer(message.method, message.params ?? {}));
  }
}

createInterface({ input: process.stdin }).on("line", receive);
