// Starts a server from an agent's entry, with the official client, and prints a tool's answer.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function call({ entry: { command, args }, tool }) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command, args, env: { NODE_OPTIONS: process.env.NODE_OPTIONS } }),
  );
  const { content } = await client.callTool({ name: tool, arguments: {} });
  await client.close();
  console.log(content[0].text);
}

call(JSON.parse(require("node:fs").readFileSync(0, "utf8")));
