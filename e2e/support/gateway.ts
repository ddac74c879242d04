import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { cliJson, install } from "./packages.ts";
import { test as base, CLI, type Files, REPOSITORY, type Sandbox } from "./sandbox.ts";

export interface ClientOptions {
  generation?: "old" | "new";
  flags?: string[];
  /** What the client calls itself. */
  name?: string;
  /** Gives the client elicitation. It gets the question, and answers whether to allow the call. */
  answer?: (message: string) => boolean | Promise<boolean>;
}

export interface GatewayClient {
  client: any;
  pid: number;
  log(): string;
  toolNames(): Promise<string[]>;
  call(name: string, input?: object): Promise<{ text: string; isError: boolean }>;
}

async function connect(sandbox: Sandbox, options: ClientOptions): Promise<GatewayClient> {
  const { generation = "new", flags = [], answer, name = "test" } = options;
  const identity = { name, version: "1.0.0" };
  const { project: cwd, env } = sandbox;
  const launch = { command: process.execPath, args: [CLI, "serve", ...flags], cwd, env };
  const capabilities = answer ? { elicitation: { form: {} } } : {};
  const isOld = generation === "old";
  const transport = new (isOld ? OldTransport : StdioClientTransport)({
    ...launch,
    stderr: "pipe",
  });
  const client: any = isOld
    ? new OldClient(identity, { capabilities })
    : new Client(identity, { capabilities, versionNegotiation: { mode: "auto" } });
  if (answer) {
    client.setRequestHandler(
      isOld ? ElicitRequestSchema : "elicitation/create",
      async (request: any) => ({
        action: "accept",
        content: { approve: await answer(request.params.message) },
      }),
    );
  }
  let log = "";
  transport.stderr?.on("data", (chunk) => {
    log += chunk;
  });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid!,
    log: () => log,
    toolNames: async () => (await client.listTools()).tools.map((tool: any) => tool.name),
    async call(name, input = {}) {
      const { content, isError = false } = await client.callTool({ name, arguments: input });
      return { text: content.map((part: any) => part.text).join("\n"), isError };
    },
  };
}

/** `serve` connects an official client to `plugseal serve`, and closes it when the test ends. */
export const test = base.extend<{ serve: (options?: ClientOptions) => Promise<GatewayClient> }>({
  serve: async ({ sandbox }, use) => {
    const clients: GatewayClient[] = [];
    await use(async (options = {}) => {
      clients.push(await connect(sandbox, options));
      return clients.at(-1)!;
    });
    await Promise.all(clients.map(({ client }) => client.close()));
  },
});

export function officialServer(name: "everything" | "filesystem", ...args: string[]) {
  const script = join(
    REPOSITORY,
    `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  );
  return { command: "node", args: [script, ...args] };
}

export async function approveBoundaries(sandbox: Sandbox, id: string): Promise<void> {
  for (const boundary of (await cliJson(sandbox, "show", id)).boundaries) {
    await cliJson(sandbox, "approve", id, boundary.id, "--accept", boundary.hash);
  }
}

/** Installs a plugin of these servers, and approves their starts. */
export async function installServers(
  sandbox: Sandbox,
  id: string,
  servers: object,
  files: Files = {},
) {
  const source = sandbox.write(id, {
    ".claude-plugin/plugin.json": JSON.stringify({ name: id }),
    ".mcp.json": JSON.stringify({ mcpServers: servers }),
    ...files,
  });
  await install(sandbox, source);
  await approveBoundaries(sandbox, id);
}

export async function approveToolList(sandbox: Sandbox, id: string, server: string): Promise<void> {
  const { hash } = await cliJson(sandbox, "tools", id, server);
  await cliJson(sandbox, "tools", id, server, "--accept", hash);
}

export function writeRules(sandbox: Sandbox, toml: string): void {
  sandbox.write(sandbox.plugsealHome, { "config.toml": toml });
}
