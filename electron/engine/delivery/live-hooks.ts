import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { ifPresent } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";

/**
 * The hooks that a running session may still run. A shell script reads it at every event, so each
 * line is `run <ticket>` or `grant <ticket>`.
 */
export function liveHooksPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "live-hooks-v1.txt");
}

/** Undefined until the workspace gives an agent whole plugins. */
export function readLiveHooks(workspace: Workspace): string[] | undefined {
  return ifPresent(() => readFileSync(liveHooksPath(workspace), "utf8"))?.split("\n");
}

/** What the tickets of all versions of one hook start with. */
export function ticketStem({ kind, id }: ExtensionRef, boundary: string): string {
  return `${kind}:${encodeURIComponent(id)} ${boundary} `;
}

export function ticketOf(extension: ExtensionRef, boundary: string, hash: string): string {
  return `${ticketStem(extension, boundary)}${hash}`;
}

/** The list's first line, while it is in use. */
export const LINKED = "linked";

/** Whether Claude Code has this workspace's plugins, and so runs their hooks itself. */
export function hasWholePlugins(workspace: Workspace): boolean {
  return readLiveHooks(workspace)?.[0] === LINKED;
}
