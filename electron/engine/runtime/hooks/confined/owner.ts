import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { CodeAccess } from "../../../../../shared/access.ts";
import { isInside } from "../../../base/files/inside.ts";
import { realTarget } from "../../../base/files/real-target.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { dataPath } from "../../../state/data-path.ts";
import type { NamedCode } from "../../confinement/approved-code.ts";

/** Whose hook it is, and where it works. All paths are real. */
export interface Owner {
  workspace: Workspace;
  /** The plugin's. */
  id: string;
  boundary: string;
  access: CodeAccess;
  isGuard: boolean;
  /** What the hook knows as its plugin's folder. */
  root: string;
  data: string;
  project: string;
}

const WORKTREE = /^.+\/\.claude\/worktrees\/[^/]+/;

export function codeOf({ workspace, id, boundary, access, isGuard }: Owner): NamedCode {
  return { sealed: { kind: "plugin", id, workspace }, boundary, access, isGuard };
}

export function real(path: string): string {
  return realTarget(resolve(path)) ?? path;
}

/** Claude Code makes worktrees among the project's configuration, and a hook works in that alone. */
export function projectOf(workspace: Workspace, started: string, cwd: string): string {
  // A session goes on while its project is moved.
  const session = real(existsSync(started) ? started : cwd);
  const worktree = WORKTREE.exec(real(cwd))?.[0];
  if (worktree !== undefined && isInside(session, worktree)) {
    return worktree;
  }
  return !workspace.personal && isInside(workspace.root, session) ? workspace.root : session;
}

/** Its servers have the same. */
export function ownHomeOf(owner: Owner): string {
  return join(dirname(dirname(dataPath(owner))), "homes", owner.id);
}
