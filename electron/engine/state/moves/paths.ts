import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import type { Origin } from "../../../../shared/review.ts";
import { isInside } from "../../base/files/inside.ts";

export type Rebase = (path: string) => string;

/** A path outside the project follows only if it went along, as when their parent was moved. */
export function rebasing(from: string, to: string): Rebase {
  return (path) => {
    if (!isAbsolute(path)) {
      return path;
    }
    const moved = resolve(to, relative(from, path));
    return isInside(from, path) || (!existsSync(path) && existsSync(moved)) ? moved : path;
  };
}

export function rebaseOrigin(origin: Origin | undefined, rebase: Rebase): Origin | undefined {
  const isLocal = origin?.type === "path" || origin?.type === "zip";
  return isLocal ? { ...origin, path: rebase(origin.path) } : origin;
}
