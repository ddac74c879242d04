import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import packageJson from "../../../package.json" with { type: "json" };
import { whereAtWork } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import { Gateway } from "../runtime/gateway/gateway.ts";
import { Relay } from "../runtime/gateway/relay.ts";
import type { RelayedServer } from "../runtime/gateway/relayed-server.ts";
import type { RuntimeOptions } from "../runtime/runtime.ts";
import { readDeliveries } from "../state/deliveries.ts";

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

type Log = (line: string) => void;
type Stop = () => Promise<void>;

function onStandardStreams(served: Gateway | Relay, log: Log): Stop {
  serveStdio(() => served.createServer(), { onerror: (error) => log(error.message) });
  return () => served.close();
}

/** `ifLinked` is for a project's entry in that agent's user config, which it starts elsewhere too. */
export function serveGateway(
  named: Workspace,
  flags: RuntimeOptions["flags"] & object,
  log: Log,
  ifLinked?: string,
): Stop {
  const workspace = whereAtWork(named, [process.cwd()]);
  if (ifLinked !== undefined && !isLinked(workspace, ifLinked)) {
    serveStdio(emptyServer);
    return () => Promise.resolve();
  }
  return onStandardStreams(new Gateway(workspace, flags, log), log);
}

export function serveRelay(relayed: RelayedServer, log: Log): Stop {
  return onStandardStreams(new Relay(relayed), log);
}
