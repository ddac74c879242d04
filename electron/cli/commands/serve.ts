import { once } from "node:events";
import { writeSync } from "node:fs";
import { aimAt, following } from "../../engine/api/aim.ts";
import { probeAnswer } from "../../engine/api/doctor/probe.ts";
import { prepareRelay } from "../../engine/api/serve-ahead.ts";
import { usage, workspaceOf } from "../invocation.ts";
import { print } from "../output/terminal.ts";
import type { RunOptions } from "./run.ts";

// A client that does not read our standard error must not make it pile up in memory.
const MAX_UNREAD_LOG = 1024 * 1024;

interface ServeOptions extends RunOptions {
  ifLinked?: string;
  probe?: boolean;
}

function log(line: string): void {
  if (process.stderr.writableLength < MAX_UNREAD_LOG) {
    print([line], process.stderr);
  }
}

/** Standard output belongs to the protocol, so this command has no report. */
export async function serve(
  id: string | undefined,
  server: string | undefined,
  options: ServeOptions,
): Promise<never> {
  if (id !== undefined && server === undefined) {
    throw usage(
      "serve takes a plugin together with one of its servers.",
      "Name both, or neither to serve everything.",
    );
  }
  const only = id === undefined || server === undefined ? undefined : { id, server };
  process.stderr.on("error", () => undefined);
  const meant = options.workspace === undefined ? undefined : await aimAt(options.workspace);
  const workspace = workspaceOf({ ...options, workspace: meant?.root ?? options.workspace });
  if (options.probe) {
    writeSync(process.stdout.fd, probeAnswer(workspace));
    process.exit(0);
  }
  // A whole plugin's server is the project's, like the copy that names it.
  const relayed = only && (await prepareRelay(following(workspace), only, options, log));
  const { serveGateway, serveRelay } = await import("../../engine/api/serve.ts");
  const close = relayed
    ? serveRelay(relayed, log)
    : serveGateway(following(workspace), options, log, options.ifLinked);
  await Promise.race([
    once(process.stdin, "end"),
    once(process.stdin, "close"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]).catch(() => undefined);
  await close();
  // Exiting also ends shell commands that still run.
  process.exit(0);
}
