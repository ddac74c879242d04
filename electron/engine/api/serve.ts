import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Workspace } from "../base/workspace.ts";
import { Gateway } from "../runtime/gateway/gateway.ts";
import { Relay, type Relayed } from "../runtime/gateway/relay.ts";
import type { RuntimeOptions } from "../runtime/runtime.ts";

/** Serves the gateway, or a relay, on standard input and output. Returns the function that ends it. */
export function serveGateway(
  workspace: Workspace,
  flags: RuntimeOptions["flags"] & object,
  log: (line: string) => void,
  only?: Relayed,
): () => Promise<void> {
  const gateway =
    only === undefined
      ? new Gateway(workspace, flags, log)
      : new Relay(workspace, only, flags, log);
  serveStdio(() => gateway.createServer(), { onerror: (error) => log(error.message) });
  return () => gateway.close();
}
