import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { identityOf, isSameFolder } from "../../base/files/identity.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { isInPlace, readProjects } from "../../base/projects.ts";
import type { Project } from "../../base/projects-schema.ts";

/** Where it is if it, or a folder above it, was renamed or put into a folder beside it. */
function nearbyPaths(root: string): string[] {
  let gone = root;
  while (!existsSync(dirname(gone)) && dirname(gone) !== gone) {
    gone = dirname(gone);
  }
  const [parent, rest] = [dirname(gone), relative(gone, root)];
  return (ifReachable(() => namesIn(parent)) ?? []).flatMap((name) => [
    join(parent, name, rest),
    join(parent, name, basename(gone), rest),
  ]);
}

/** Undefined if it is deleted or out of reach, or went further than a look around its old path. */
export function whereIs(project: Project): string | undefined {
  if (isInPlace(project)) {
    return project.root;
  }
  return nearbyPaths(project.root).find((path) => {
    const identity = ifReachable(() => identityOf(path));
    return identity !== undefined && isSameFolder(project.identity, identity);
  });
}

/** The project that was last at this path. */
export function lastAt(home: string, root: string): Project | undefined {
  const projects = readProjects(home);
  return (
    projects.findLast((each) => each.root === root) ??
    projects.findLast(({ formerRoots }) => formerRoots.includes(root))
  );
}
