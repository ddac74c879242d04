import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Gateway } from "../../engine/runtime/gateway/gateway.ts";
import { workspaceOf } from "../invocation.ts";
import { print } from "../output/terminal.ts";
import type { RunOptions } from "./run.ts";

// A client that does not read our standard error must not make it pile up in memory.
const MAX_UNREAD_LOG = 1024 * 1024;

function log(line: string): void {
  if (process.stderr.writableLength < MAX_UNREAD_LOG) {
    print([line], process.stderr);
  }
}

/** Standard output belongs to the protocol, so this command has no report. */
export async function serve(options: RunOptions): Promise<never> {
  const gateway = new Gateway(workspaceOf(options), options, log);
  process.stderr.on("error", () => undefined);
  serveStdio(() => gateway.createServer(), { onerror: (error) => log(error.message) });
  await Promise.race([
    once(process.stdin, "end"),
    once(process.stdin, "close"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]).catch(() => undefined);
  await gateway.close();
  // Exiting also ends shell commands that still run.
  process.exit(0);
}
