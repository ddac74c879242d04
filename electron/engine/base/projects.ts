import { realpathSync } from "node:fs";
import { join } from "node:path";
import { type Identity, identityOf, isSameFolder, isUnreplaced } from "./files/identity.ts";
import { readState } from "./files/read-state.ts";
import { ifReachable } from "./files/system-error.ts";
import type { Project, ProjectsFile } from "./projects-schema.ts";
import validate from "./projects-schema.ts?guard";
import { sha256 } from "./snapshot/hash.ts";

export const PROJECTS_VERSION = 2;

export function projectsPath(home: string): string {
  return join(home, "projects.json");
}

/** Which folder each project's state belongs to. Personal is not among them. */
export function readProjects(home: string): Project[] {
  const format = { version: PROJECTS_VERSION, validate };
  return readState<ProjectsFile>(projectsPath(home), format)?.projects ?? [];
}

/** The key of Personal, and of the first project at a path. */
export function keyOfPath(root: string): string {
  return sha256(root).slice(0, 32);
}

/** False once it is moved, deleted, replaced or out of reach. */
export function isInPlace({ root, identity }: Project): boolean {
  const now = ifReachable(() => realpathSync.native(root) === root && identityOf(root));
  return now ? isUnreplaced(identity, now) : false;
}

/** A folder that is mounted in a second place has not moved, and is a workspace of its own there. */
export function projectAt(
  projects: Project[],
  root: string,
  identity: Identity,
): Project | undefined {
  return (
    projects.find((each) => each.root === root && isUnreplaced(each.identity, identity)) ??
    projects.find((each) => isSameFolder(each.identity, identity) && !isInPlace(each))
  );
}

/** For a folder that is not listed. It finds the state of version 1, and never another folder's. */
export function freeKey(projects: Project[], root: string, { inode, born }: Identity): string {
  const taken = new Set(projects.map(({ key }) => key));
  let key = keyOfPath(root);
  while (taken.has(key)) {
    key = keyOfPath(`${key} ${inode} ${born}`);
  }
  return key;
}
