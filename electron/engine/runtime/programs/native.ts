import { createHash } from "node:crypto";
import { type Contribution, NATIVE_CODE } from "../../../../shared/extension.ts";
import { type Approved, codeOf, type Runnable } from "../../trust/approved.ts";
import { hintFor, scopeOf } from "../confinement/approved-code.ts";
import { enclosureOf } from "../confinement/guest.ts";
import type { Guest, GuestHost } from "./guest.ts";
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
 * Imports a plugin's JavaScript from its sealed copy, in a process of its own that has the access
 * of its approval. `init` is left to the caller.
 */
export function startNative(
  { sealed, program }: Approved<Runnable>,
  entryBytes: Uint8Array,
  { project, policy, log, signal }: GuestHost,
): Promise<Guest> {
  const { contributions } = sealed.content.extension;
  const code = codeOf(sealed, NATIVE_CODE);
  const scope = scopeOf(code, project, { policy });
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
    enclose: scope && enclosureOf(scope),
    hintFor: (said) => hintFor(code, said, project, { policy }),
    load,
    timeoutMs: program.timeoutMs,
    mayNotify: program.mayNotify,
    log,
    signal,
  });
}
