import { dirname, join, resolve } from "node:path";
import type { CodeAccess } from "../../../../../shared/access.ts";
import { isInside } from "../../../base/files/inside.ts";
import { realTarget } from "../../../base/files/real-target.ts";
import { sha256 } from "../../../base/snapshot/hash.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { confinedHooksPath } from "../../../delivery/live-hooks.ts";
import { dataPath } from "../../../state/store.ts";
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
  /** Where the agent was started: the project, or a folder in it. */
  session: string;
}

const WORKTREE = /^.+\/\.claude\/worktrees\/[^/]+/;

export function codeOf({ workspace, id, boundary, access, isGuard }: Owner): NamedCode {
  return { sealed: { kind: "plugin", id, workspace }, boundary, access, isGuard };
}

export function real(path: string): string {
  return realTarget(resolve(path)) ?? path;
}

/** Claude Code makes worktrees among the project's configuration, and a hook works in that alone. */
export function placeOf(
  workspace: Workspace,
  started: string,
  cwd: string,
): Pick<Owner, "project" | "session"> {
  const session = real(started);
  const worktree = WORKTREE.exec(real(cwd))?.[0];
  if (worktree !== undefined && isInside(session, worktree)) {
    return { project: worktree, session: worktree };
  }
  const isInProject = !workspace.personal && isInside(workspace.root, session);
  return { project: isInProject ? workspace.root : session, session };
}

/** Its servers have the same. */
export function ownHomeOf(owner: Owner): string {
  return join(dirname(dirname(dataPath(owner))), "homes", owner.id);
}

/** What only Plugseal reads and writes, about this plugin's hooks in this folder. */
export function notePath({ workspace, id, session }: Owner, name: string): string {
  return join(confinedHooksPath(workspace), id, `${sha256(session).slice(0, 16)}.${name}`);
}
