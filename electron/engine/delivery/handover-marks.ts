import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifReachable } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";

/**
 * It exists for some days after a workspace of version 1 got whole plugins. Each file in it says
 * that one session has loaded one plugin, and is written by that plugin's hooks as they start.
 */
export function handoverFolder({ stateFolder }: Workspace): string {
  return join(stateFolder, "handover-v1");
}

export function isHandingOver(workspace: Workspace): boolean {
  return existsSync(handoverFolder(workspace));
}

/** The process counts too, since one that never loaded the plugin can resume another's session. */
function markPath(workspace: Workspace, plugin: string): string | undefined {
  const { CLAUDE_CODE_SESSION_ID: session = "", CLAUDE_PID: pid = "" } = process.env;
  const name = `${session}.${pid}`;
  return /^[\w-]+\.\d*$/.test(name)
    ? join(handoverFolder(workspace), `${plugin}.${name}`)
    : undefined;
}

/** The same as `markLoaded`, for a script. It takes shell words, and starts no process. */
export function markingLine(folder: string, plugin: string): string {
  const mark = `${folder}/${plugin}."$CLAUDE_CODE_SESSION_ID.$CLAUDE_PID"`;
  return `[ -d ${folder} ] && true 2>/dev/null >${mark}`;
}

export function markLoaded(workspace: Workspace, plugin: string): void {
  const path = markPath(workspace, plugin);
  if (path !== undefined && isHandingOver(workspace)) {
    ifReachable(() => writeFileSync(path, ""));
  }
}

/** Whether the session that started this process is known to have loaded the plugin. */
export function hasLoaded(workspace: Workspace, plugin: string): boolean {
  const path = markPath(workspace, plugin);
  return path !== undefined && existsSync(path);
}
