import { createInterface } from "node:readline";

const serverInfo = { name: "desk", version: "1.0.0" };
const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo },
  "tools/list": { tools: [{ name: "count", inputSchema: { type: "object" } }] },
};
for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  const error = { code: -32601, message: "Unknown method" };
  const answer = method in results ? { result: results[method] } : { error };
  if (id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  }
}
