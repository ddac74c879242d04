import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CodeAccess } from "../../../shared/access.ts";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { ifPresent } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";

/**
 * The hooks that a running session may still run. A shell script reads it at every event, so each
 * line is `run <ticket>`, `grant <ticket>` or `confine <ticket> <access as JSON>`.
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

export function boundaryIn(ticket: string): string {
  return ticket.split(" ").slice(1, -1).join(" ");
}

/** Undefined if none of these hooks was approved as confined. */
export function liveAccess(live: string[], tickets: string[]): CodeAccess | undefined {
  const starts = tickets.map((ticket) => `confine ${ticket} `);
  const line = live.find((each) => starts.some((start) => each.startsWith(start)));
  return line === undefined ? undefined : JSON.parse(line.slice(line.indexOf(" {")));
}

/** Holds a folder for each plugin, with the pipes of its hooks' keepers while they run. */
export function confinedHooksPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "confined-hooks");
}

/** The list's first line, while it is in use. */
export const LINKED = "linked";

/** Whether Claude Code has this workspace's plugins, and so runs their hooks itself. */
export function hasWholePlugins(workspace: Workspace): boolean {
  return readLiveHooks(workspace)?.[0] === LINKED;
}
