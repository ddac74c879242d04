import { join } from "node:path";
import type { Workspace } from "../base/workspace.ts";

/** An empty file, there from when `doctor --fix` cleared a missing project until its return. */
export function clearedMark({ stateFolder }: Workspace): string {
  return join(stateFolder, "cleared");
}
