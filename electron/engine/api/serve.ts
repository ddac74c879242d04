import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Workspace } from "../base/workspace.ts";
import { Gateway } from "../runtime/gateway/gateway.ts";
import type { RuntimeOptions } from "../runtime/runtime.ts";

/** Serves the gateway on standard input and output, and returns the function that ends it. */
export function serveGateway(
  workspace: Workspace,
  flags: RuntimeOptions["flags"] & object,
  log: (line: string) => void,
): () => Promise<void> {
  const gateway = new Gateway(workspace, flags, log);
  serveStdio(() => gateway.createServer(), { onerror: (error) => log(error.message) });
  return () => gateway.close();
}
