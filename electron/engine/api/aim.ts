import { existsSync, realpathSync } from "node:fs";
import { WHOLE_AGENT } from "../agents/hooking.ts";
import { isInside } from "../base/files/inside.ts";
import { ifReachable } from "../base/files/system-error.ts";
import { openWorkspace, type Workspace } from "../base/workspace.ts";
import { arrive } from "./moves.ts";

export { following } from "../state/moves/following.ts";

function realPath(path: string | undefined): string | undefined {
  return path ? ifReachable(() => realpathSync.native(path)) : undefined;
}

/**
 * The workspace that an entry in an agent's config is for, or undefined if no project is or was at
 * its path. An entry goes along when its folder is moved or copied. So where the agent works
 * outside that path, its own folder may be the one that is meant.
 */
export async function aimAt(path: string, agent?: string): Promise<Workspace | undefined> {
  // A session stays its project's when the agent's shell leaves the folder.
  const session = agent === WHOLE_AGENT ? process.env.CLAUDE_PROJECT_DIR : undefined;
  const [named, folder] = [realPath(path), realPath(session) ?? realPath(".")];
  const isThere = named !== undefined && folder !== undefined && isInside(named, folder);
  const workspace = isThere
    ? openWorkspace(named)
    : (await import("../state/moves/meant.ts")).workspaceMeant(path, folder);
  if (workspace !== undefined && existsSync(workspace.root)) {
    await arrive(workspace, true);
  }
  return workspace;
}
