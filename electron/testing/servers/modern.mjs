// An MCP server that speaks only the 2026 protocol generation. It runs from the repository.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function createServer() {
  const capabilities = { tools: { listChanged: true } };
  const server = new McpServer({ name: "modern", version: "1.0.0" }, { capabilities });
  server.registerTool("grow", { description: "Adds a tool." }, () => {
    server.registerTool("grown", { description: "Came later." }, () => ({ content: [] }));
    return { content: [{ type: "text", text: "grew" }] };
  });
  return server;
}

console.error("started");
serveStdio(createServer, { legacy: "reject" });
