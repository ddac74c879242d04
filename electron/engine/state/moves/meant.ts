import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifReachable } from "../../base/files/system-error.ts";
import { plugsealHome } from "../../base/home.ts";
import { readProjects } from "../../base/projects.ts";
import type { Project } from "../../base/projects-schema.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { isCopyOf } from "./copied.ts";
import { lastAt, whereIs } from "./find.ts";
import { otherProjects } from "./others.ts";
import { keyOf } from "./place.ts";

function wasAt(
  { root, formerRoots }: Pick<Project, "root" | "formerRoots">,
  path: string,
): boolean {
  return root === path || formerRoots.includes(path);
}

function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [] : [folder, ...upFrom(dirname(folder))];
}

/** The folder around the agent that was moved or copied from this path. */
function holderOf(path: string, agentFolder: string): Workspace | undefined {
  const around = upFrom(agentFolder)
    .map(openWorkspace)
    .filter(({ personal }) => !personal);
  const [innermost] = around;
  if (innermost === undefined) {
    return undefined;
  }
  const projects = readProjects(innermost.home);
  const originals = otherProjects(innermost).filter((other) => wasAt(other, path));
  return around.find((workspace) => {
    const own = projects.find(({ key }) => key === keyOf(workspace));
    return (
      (own !== undefined && wasAt(own, path)) ||
      originals.some((other) => other.key === own?.copiedFrom || isCopyOf(workspace.root, other))
    );
  });
}

/** For a session that outlives its folder's path. The project's guards still have their say. */
function lastSeen(home: string, { key, root, formerRoots }: Project): Workspace {
  const stateFolder = join(home, "workspaces", key);
  const firstRoot = formerRoots[0] ?? root;
  return { root, name: basename(root), personal: false, home, stateFolder, firstRoot };
}

/** For an agent that works outside the path which its entry names. */
export function workspaceMeant(given: string, agentFolder?: string): Workspace | undefined {
  const path = resolve(given);
  const holder = agentFolder === undefined ? undefined : holderOf(path, agentFolder);
  if (holder !== undefined || existsSync(path)) {
    return holder ?? openWorkspace(path);
  }
  const home = plugsealHome();
  const project = lastAt(home, path);
  const found = project && whereIs(project);
  const root = found && ifReachable(() => realpathSync.native(found));
  return root ? openWorkspace(root) : project && lastSeen(home, project);
}
