import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import {
  isLocalOrigin,
  type LockedOrigin,
  listedByOf,
  lockedForm,
} from "../../../../shared/origin.ts";
import type { Origin } from "../../../../shared/review.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";

/** Undefined for what is gone, or is outside the workspace once links are followed. */
function relativeToRoot({ root }: Workspace, path: string): string | undefined {
  const real = ifPresent(() => realpathSync.native(path));
  const below = real === undefined ? ".." : relative(root, real);
  const steps = below.split(sep);
  return steps[0] === ".." || isAbsolute(below) ? undefined : steps.join("/");
}

function lockedRemote(workspace: Workspace, origin: Origin): LockedOrigin | undefined {
  const locked = lockedForm(origin);
  const listedBy = listedByOf(origin);
  const marketplace = listedBy && lockedOrigin(workspace, listedBy.marketplace);
  if (marketplace === undefined) {
    return listedBy?.defines ? undefined : locked;
  }
  return locked && Object.assign(locked, { listedBy: { ...listedBy, marketplace } });
}

/** An origin as a teammate can use it. A path outside the project means nothing to them. */
export function lockedOrigin(workspace: Workspace, origin: Origin): LockedOrigin | undefined {
  if (!isLocalOrigin(origin)) {
    return lockedRemote(workspace, origin);
  }
  const path = workspace.personal ? undefined : relativeToRoot(workspace, origin.path);
  return path === undefined ? undefined : { ...origin, path };
}

/** A locked origin as it is on this machine. A lockfile cannot name a path outside its project. */
export function onThisMachine(workspace: Workspace, origin: LockedOrigin): LockedOrigin {
  if (!isLocalOrigin(origin)) {
    return origin;
  }
  const path = join(workspace.root, origin.path);
  if (relativeToRoot(workspace, path) === undefined) {
    throw new Refusal(
      "not-found",
      `Its origin, ${origin.path}, is not in this project.`,
      "Ask whoever locked it to commit that path, or the extension's folder.",
    );
  }
  return { ...origin, path };
}
