import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import { identityOf } from "./files/identity.ts";
import { ifPresent } from "./files/system-error.ts";
import { type Worktree, worktreeAt } from "./git-worktree.ts";
import { plugsealHome } from "./home.ts";
import { freeKey, keyOfPath, projectAt, readProjects } from "./projects.ts";

const PROJECT_MARKS = [".codeagent", ".git"];

export interface Workspace extends WorkspaceInfo {
  /** Plugseal's home. */
  home: string;
  /** This workspace's part of the home. It stays with the folder, and no copy shares it. */
  stateFolder: string;
  /** Where it was when its state began. Its credentials are bound to that. */
  firstRoot: string;
  /** Set for a git worktree. Its deliveries are its own, and all else is its project's. */
  worktree?: Worktree & { project: Workspace };
}

function realHomeFolder(): string | undefined {
  return ifPresent(() => realpathSync.native(homedir()));
}

function openAlone(folder: string): Workspace {
  const root = ifPresent(() => realpathSync.native(folder));
  const identity = root === undefined ? undefined : identityOf(root);
  if (root === undefined || identity === undefined) {
    throw new Refusal(
      "not-found",
      `There is no folder at ${folder}.`,
      "Choose a project folder that exists.",
    );
  }
  const personal = root === realHomeFolder();
  const home = plugsealHome();
  const projects = personal ? [] : readProjects(home);
  const project = projectAt(projects, root, identity);
  const key = personal ? keyOfPath(root) : (project?.key ?? freeKey(projects, root, identity));
  return {
    root,
    name: personal ? "Personal" : basename(root) || root,
    personal,
    home,
    stateFolder: join(home, "workspaces", key),
    firstRoot: project?.formerRoots[0] ?? project?.root ?? root,
  };
}

export function openWorkspace(folder: string): Workspace {
  const workspace = openAlone(folder);
  const worktree = workspace.personal ? undefined : worktreeAt(workspace.root);
  // One that has approvals of its own, as any could in version 1, keeps them.
  if (worktree === undefined || existsSync(join(workspace.stateFolder, "ledger.json"))) {
    return workspace;
  }
  const project = openAlone(worktree.projectRoot);
  const { root: worktreeOf, firstRoot } = project;
  return project.personal
    ? workspace
    : { ...workspace, worktreeOf, firstRoot, worktree: { ...worktree, project } };
}

export function personalWorkspace(): Workspace {
  return openWorkspace(homedir());
}

/** The nearest ancestor, other than home, that is marked as a project; else the folder itself. */
export function currentProject(workingFolder: string): Workspace {
  const start = realpathSync.native(workingFolder);
  return openWorkspace(projectAround(start) ?? start);
}

/** The nearest folder at or above a real path that is marked as a project. Never the home folder. */
export function projectAround(path: string): string | undefined {
  const home = realHomeFolder();
  for (let folder = path; ; folder = dirname(folder)) {
    if (folder !== home && PROJECT_MARKS.some((mark) => existsSync(join(folder, mark)))) {
      return folder;
    }
    if (dirname(folder) === folder) {
      return undefined;
    }
  }
}

/** How a record that is kept among those of all workspaces says whose it is. */
export interface Attribution {
  /** The root at the time. */
  workspace: string;
  /** The name of its state folder, where that does not follow from the root. */
  project?: string;
}

export function attributionOf({ root, stateFolder }: Workspace): Attribution {
  const key = basename(stateFolder);
  return { workspace: root, ...(key !== keyOfPath(root) && { project: key }) };
}

export function belongsTo({ stateFolder }: Workspace, record: Attribution): boolean {
  return (record.project ?? keyOfPath(record.workspace)) === basename(stateFolder);
}

export function workspaceInfo({ root, name, personal, worktreeOf }: Workspace): WorkspaceInfo {
  return { root, name, personal, ...(worktreeOf && { worktreeOf }) };
}

/** An agent that works in a project also gets what is in Personal. The project comes first. */
export function servedIn(caller: Workspace): Workspace[] {
  return caller.personal ? [caller] : [caller, personalWorkspace()];
}
