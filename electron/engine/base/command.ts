import { commandLine } from "../../../shared/command-line.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";

/** A command to paste, which concerns this workspace from whatever folder it is run in. */
export function commandIn({ personal, root }: WorkspaceInfo, ...words: string[]): string {
  return commandLine(["plugseal", ...words, ...(personal ? ["--global"] : ["-C", root])]);
}
