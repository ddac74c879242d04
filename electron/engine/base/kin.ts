import { counterpartAround, listWorktrees } from "./git-worktree.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** The workspace whose approvals, credentials and links count here: a worktree's project. */
export function holderOf(workspace: Workspace): Workspace {
  return workspace.worktree?.project ?? workspace;
}

/**
 * In a worktree, agents run the hooks and servers that the main checkout registers. Gives the
 * project's worktree around one of a session's folders, or else the project.
 */
export function whereAtWork(project: Workspace, folders: (string | undefined)[]): Workspace {
  const root = (project.personal || project.worktree ? [] : folders)
    .map((folder) => folder && counterpartAround(folder, project.root))
    .find(Boolean);
  const worktree = root ? openWorkspace(root) : undefined;
  return worktree?.worktree === undefined ? project : worktree;
}

/** The others that share this workspace's approvals. The project comes before its worktrees. */
export function kinOf(workspace: Workspace): Workspace[] {
  const project = holderOf(workspace);
  const worktrees = (project.personal ? [] : listWorktrees(project.root))
    .flatMap(({ root }) => (root === undefined ? [] : openWorkspace(root)))
    .filter(({ worktree }) => worktree?.project.root === project.root);
  return [project, ...worktrees].filter(({ root }) => root !== workspace.root);
}
