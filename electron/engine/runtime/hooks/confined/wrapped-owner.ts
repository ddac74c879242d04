import { mkdirSync } from "node:fs";
import type { CodeAccess } from "../../../../../shared/access.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { boundaryIn } from "../../../delivery/live-hooks.ts";
import type { Wrapped } from "../../../delivery/whole/hook-wrapper.ts";
import { pluginDataFolder } from "../../../delivery/whole/names.ts";
import { type Owner, projectOf, real } from "./owner.ts";

/** The data folder is not taken from its variable, which a project's settings could set. */
export function wrappedOwner(
  workspace: Workspace,
  { plugin, ticket, isGuard }: Wrapped,
  access: CodeAccess,
  cwd: string = process.cwd(),
): Owner {
  const { CLAUDE_PLUGIN_ROOT: root = ".", CLAUDE_PROJECT_DIR: started } = process.env;
  const data = real(pluginDataFolder(workspace, plugin));
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return {
    workspace,
    id: plugin,
    boundary: boundaryIn(ticket),
    access,
    isGuard: isGuard === true,
    root: real(root),
    data,
    project: projectOf(workspace, started || workspace.root, cwd),
  };
}
