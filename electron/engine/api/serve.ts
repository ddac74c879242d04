import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import packageJson from "../../../package.json" with { type: "json" };
import { whereAtWork } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import { Gateway } from "../runtime/gateway/gateway.ts";
import { Relay, type Relayed } from "../runtime/gateway/relay.ts";
import type { RuntimeOptions } from "../runtime/runtime.ts";
import { readDeliveries } from "../state/deliveries.ts";

interface Scope {
  only?: Relayed;
  /** For a project's entry in this agent's user config, which it starts in other projects too. */
  ifLinked?: string;
}

function isLinked(workspace: Workspace, agent: string): boolean {
  return readDeliveries(workspace).links.some((link) => link.agent === agent);
}

/** Codex asks every server for its tools, and reports one that does not answer as failed. */
function emptyServer(): Server {
  const about = { name: "plugseal", version: packageJson.version };
  const server = new Server(about, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  return server;
}

/** Serves the gateway, or a relay, on standard input and output. Returns the function that ends it. */
export function serveGateway(
  named: Workspace,
  flags: RuntimeOptions["flags"] & object,
  log: (line: string) => void,
  { only, ifLinked }: Scope = {},
): () => Promise<void> {
  // A whole plugin's server is the project's, like the copy that names it.
  const workspace = only === undefined ? whereAtWork(named, [process.cwd()]) : named;
  if (ifLinked !== undefined && !isLinked(workspace, ifLinked)) {
    serveStdio(emptyServer);
    return () => Promise.resolve();
  }
  const gateway =
    only === undefined
      ? new Gateway(workspace, flags, log)
      : new Relay(workspace, only, flags, log);
  serveStdio(() => gateway.createServer(), { onerror: (error) => log(error.message) });
  return () => gateway.close();
}
