import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { exists } from "../../base/files/exists.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { plugsealHome } from "../../base/home.ts";

/** Undefined unless it is a full path, or begins with `~`. */
export function fullPath(written: string): string | undefined {
  if (written.includes("\0")) {
    return undefined;
  }
  if (written === "~" || written.startsWith("~/")) {
    return resolve(join(realTarget(homedir()) ?? homedir(), written.slice(1)));
  }
  return isAbsolute(written) ? resolve(written) : undefined;
}

export function undoesConfinement(real: string): boolean {
  const isOwnState = isInside(realTarget(plugsealHome()) ?? plugsealHome(), real);
  return isOwnState || real === "/" || isInside("/proc", real);
}

/** Why a path cannot be a writable root now. Whoever can change a link would choose the place. */
export function faultOfRoot(path: string): string | undefined {
  if (!exists(path)) {
    return "There is nothing there.";
  }
  if (realTarget(path) !== path) {
    return "A link is on the way. Name the place that it leads to.";
  }
  return undoesConfinement(path) ? "It would undo the confinement." : undefined;
}

export function coversPath(roots: string[], path: string): boolean {
  return roots.some((root) => isInside(root, path));
}

/** The places that lie within every list. */
export function commonPaths(lists: string[][]): string[] {
  return [...new Set(lists.flat())].filter((path) => lists.every((list) => coversPath(list, path)));
}
