import type { Workspace } from "../../base/workspace.ts";
import type { DeclaredPlugins } from "../../declared/declared.ts";
import { settingsFiles } from "../../declared/settings-file.ts";

/** Undefined where no settings declare plugins, and then their reader is never loaded. */
export async function declaredFor(workspace: Workspace): Promise<DeclaredPlugins | undefined> {
  if (settingsFiles(workspace).length === 0) {
    return undefined;
  }
  const { declaredPlugins } = await import("../../declared/declared.ts");
  const declared = declaredPlugins(workspace);
  return declared.hasSettings ? declared : undefined;
}
