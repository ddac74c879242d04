import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { Origin } from "../../../../shared/review.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { LockedOrigin } from "./lockfile-schema.ts";

/** Undefined for what is gone, or is outside the workspace once links are followed. */
function relativeToRoot({ root }: Workspace, path: string): string | undefined {
  const real = ifPresent(() => realpathSync.native(path));
  const below = real === undefined ? ".." : relative(root, real);
  const steps = below.split(sep);
  return steps[0] === ".." || isAbsolute(below) ? undefined : steps.join("/");
}

/** An origin as a teammate can use it. A path outside the project means nothing to them. */
export function lockedOrigin(workspace: Workspace, origin: Origin): LockedOrigin | undefined {
  if (origin.type === "bundled") {
    return { type: origin.type, id: origin.id };
  }
  if (origin.type === "github") {
    const { type, repository, repositoryId, ref, commit, path, entry, dependencies } = origin;
    return { type, repository, repositoryId, ref, commit, path, entry, dependencies };
  }
  if (origin.type === "npm") {
    const { type, name, wanted, version, integrity, path, entry, dependencies } = origin;
    return { type, name, wanted, version, integrity, path, entry, dependencies };
  }
  if (origin.type === "git") {
    const { type, url, ref, commit, path, entry, dependencies } = origin;
    return { type, url, ref, commit, path, entry, dependencies };
  }
  const path = workspace.personal ? undefined : relativeToRoot(workspace, origin.path);
  return path === undefined ? undefined : { ...origin, path };
}

/** Where a locked path is on this machine. A lockfile cannot name one outside its project. */
export function localPath(workspace: Workspace, path: string): string {
  const full = join(workspace.root, path);
  if (relativeToRoot(workspace, full) === undefined) {
    throw new Refusal(
      "not-found",
      `Its origin, ${path}, is not in this project.`,
      "Ask whoever locked it to commit that path, or the extension's folder.",
    );
  }
  return full;
}
