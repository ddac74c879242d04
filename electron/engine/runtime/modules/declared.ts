import type { Workspace } from "../../base/workspace.ts";
import type { DeclaredPlugins } from "../../state/codework-settings/declared.ts";
import { settingsFiles } from "../../state/codework-settings/settings-file.ts";

/** Undefined where no settings declare plugins, and then their reader is never loaded. */
export async function declaredFor(workspace: Workspace): Promise<DeclaredPlugins | undefined> {
  if (settingsFiles(workspace).length === 0) {
    return undefined;
  }
  const { declaredPlugins } = await import("../../state/codework-settings/declared.ts");
  const declared = declaredPlugins(workspace);
  return declared.hasSettings ? declared : undefined;
}
