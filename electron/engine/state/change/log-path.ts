import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Workspace } from "../../base/workspace.ts";

function logFolder(home: string): string {
  return join(home, "unfinished");
}

export function logPath({ home, stateFolder }: Workspace): string {
  return join(logFolder(home), `${basename(stateFolder)}.jsonl`);
}

/** The logs of the changes that are under way or were cut off, in any workspace. */
export function allLogPaths(home: string): string[] {
  const folder = logFolder(home);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
}
