import { listWorktrees } from "./git-worktree.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** The workspace whose approvals, credentials and links count here: a worktree's project. */
export function holderOf(workspace: Workspace): Workspace {
  return workspace.worktree?.project ?? workspace;
}

/** The others that share this workspace's approvals. The project comes before its worktrees. */
export function kinOf(workspace: Workspace): Workspace[] {
  const project = holderOf(workspace);
  const worktrees = (project.personal ? [] : listWorktrees(project.root))
    .flatMap(({ root }) => (root === undefined ? [] : openWorkspace(root)))
    .filter(({ worktree }) => worktree?.project.root === project.root);
  return [project, ...worktrees].filter(({ root }) => root !== workspace.root);
}
