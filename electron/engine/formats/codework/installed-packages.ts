import { realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { hostImport } from "../../../../shared/modules.ts";
import { tooDeep } from "../../base/snapshot/limits.ts";
import { packageJsonIn } from "../node-package.ts";
import { CODEWORK_PROFILE } from "../profiles.ts";
import { DEPENDENCIES } from "./names.ts";

/** A package that some code asks for by name. */
export interface Need {
  name: string;
  /** The folder of that code, on the disk and in the snapshot. */
  onDisk: string;
  inSnapshot: string;
}

const PACKAGE_NAME = /^(?:@\w[\w.-]*\/)?\w[\w.-]*$/;

/** A package manager may link a package into place, so this link is followed, as Node does. */
function findInstalled(folder: string, name: string): string | undefined {
  const candidate = join(folder, DEPENDENCIES, name);
  if (packageJsonIn(candidate) !== undefined) {
    return realpathSync.native(candidate);
  }
  return dirname(folder) === folder ? undefined : findInstalled(dirname(folder), name);
}

function visibleFrom(
  placed: Map<string, string>,
  folder: string,
  name: string,
): string | undefined {
  const here = placed.get(posix.join(folder, DEPENDENCIES, name));
  return here ?? (folder === "." ? undefined : visibleFrom(placed, posix.dirname(folder), name));
}

/**
 * The installed packages that are needed, and those that they need, as folders on the disk by
 * their place in the snapshot. The layout does not depend on how a package manager laid them out.
 */
export function installedPackages(needs: Need[]): Map<string, string> {
  const placed = new Map<string, string>();
  const queue = [...needs];
  for (const { name, onDisk, inSnapshot } of queue) {
    const isSealable = PACKAGE_NAME.test(name) && hostImport(name) === undefined;
    const folder = isSealable ? findInstalled(onDisk, name) : undefined;
    const visible = visibleFrom(placed, inSnapshot, name);
    if (folder === undefined || folder === visible) {
      continue;
    }
    const place = posix.join(visible === undefined ? "." : inSnapshot, DEPENDENCIES, name);
    if (place.split("/").length > CODEWORK_PROFILE.depth || placed.size > CODEWORK_PROFILE.files) {
      throw tooDeep(CODEWORK_PROFILE, place);
    }
    placed.set(place, folder);
    for (const next of packageJsonIn(folder)?.needs ?? []) {
      queue.push({ name: next, onDisk: folder, inSnapshot: place });
    }
  }
  return placed;
}
