import { createHash } from "node:crypto";
import type { Contribution } from "../../../../shared/extension.ts";
import type { Approved, Runnable } from "../../trust/approved.ts";
import type { Guest, GuestLog } from "./guest.ts";
import { startGuestProcess } from "./guest-process.ts";
import type { NativeLoad } from "./native-guest/plugin.ts";

/** It catches a runaway plugin, and is no defence against one that means harm. */
const HEAP_MIB = 128;

function handlersOf(
  contributions: Contribution[],
  kind: "program-command" | "program-tool" | "program-hook",
): string[] {
  return contributions.flatMap((each) => (each.kind === kind ? [each.handler] : []));
}

/**
 * Imports a plugin's JavaScript from its sealed copy, in a process of its own that has all of the
 * user's rights. `init` is left to the caller.
 */
export function startNative(
  { sealed, program }: Approved<Runnable>,
  entryBytes: Uint8Array,
  log: GuestLog,
  signal?: AbortSignal,
): Promise<Guest> {
  const { contributions } = sealed.content.extension;
  const load: NativeLoad = {
    entry: program.entry,
    sha256: createHash("sha256").update(entryBytes).digest("hex"),
    handlers: {
      commands: handlersOf(contributions, "program-command"),
      tools: handlersOf(contributions, "program-tool"),
      hooks: handlersOf(contributions, "program-hook"),
    },
  };
  return startGuestProcess({
    bundle: "native",
    nodeOptions: [`--max-old-space-size=${HEAP_MIB}`],
    cwd: sealed.folder,
    load,
    timeoutMs: program.timeoutMs,
    mayNotify: program.mayNotify,
    log,
    signal,
  });
}
