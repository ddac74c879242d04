import { join } from "node:path";
import type { Workspace } from "../base/workspace.ts";

/** Holds what extensions saved in their deliveries, while those are withdrawn or replaced. */
export function keptDataRoot({ stateFolder }: Workspace): string {
  return join(stateFolder, "kept");
}

/** For `skill:<id>` or `plugin:<id>`. It has a folder for each delivery. */
export function keptDataPath(workspace: Workspace, extension: string): string {
  return join(keptDataRoot(workspace), extension.replace(":", "-"));
}

/** Stands in for an extension's key, for the built-in skills. */
export const BUILT_IN_DATA = "built-in";

/** Where it lies in the trash entry of a removed extension. */
export function keptInTrash(entryFolder: string): string {
  return join(entryFolder, "kept");
}
