// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { approveFolder, callForText, connectApproved } from "../../../testing/servers/connect.ts";
import { serverPlugin } from "../../../testing/servers/plugins.ts";

const API_KEY = "key 'q7Zp2Lk9\"Xv4R";
const SERVER = `
const args = process.argv.slice(2).join("|");
const hash = require("node:crypto").createHash("sha256").update(args).digest("hex");
const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
  "tools/list": { tools: [{ name: "args", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "text", text: [hash, args, require.main === module].join(" ") }] },
};
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "No" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

async function started(args: string[]) {
  const main = { command: "node", args: [...args, "--api-key=${API_KEY}", "last"] };
  const folder = serverPlugin({ main }, { "keyed.cjs": SERVER });
  const connection = await connectApproved(await approveFolder(folder, { API_KEY }));
  const hash = createHash("sha256").update(`--api-key=${API_KEY}|last`).digest("hex");
  expect(await callForText(connection, "args")).toBe(`${hash} --api-key=[redacted]|last true`);
}

test.each([[["--no-warnings", "keyed.cjs"]], [["${API_KEY}"]]])(
  "node %j would show a secret argument, and is not started",
  async (args) => {
    await expect(started(args)).rejects.toThrow("the secret API_KEY is in its command line");
  },
);

test.skipIf(process.platform === "win32")(
  "a script gets it, and no argument list has it",
  async () => {
    await started(["keyed.cjs"]);
    const lists = execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" }).split("\n");
    const own = lists.filter((line) => line.endsWith(" keyed.cjs"));
    expect(own).not.toEqual([]);
    expect(lists.filter((line) => line.includes(API_KEY))).toEqual([]);
  },
);
