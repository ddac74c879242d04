import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Project } from "./project.ts";

/** Starts Node with these arguments in the project, as an MCP server. */
export async function connect({ cwd, env }: Project, args: string[]): Promise<Client> {
  const client = new Client({ name: "benchmark", version: "1.0.0" });
  const command = process.execPath;
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  return client;
}
