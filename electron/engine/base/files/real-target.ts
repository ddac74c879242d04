import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { ifReachable } from "./system-error.ts";

const MAX_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/**
 * Where an absolute path leads, even if its end, or a link's target, does not exist yet.
 * Undefined for a circle of links.
 */
export function realTarget(path: string): string | undefined {
  const names: string[] = [];
  let current = "";
  let links = 0;

  function turnTo(route: string): void {
    const { root } = parse(route);
    current = root || current;
    names.unshift(...route.slice(root.length).split(SEPARATOR));
  }

  turnTo(path);
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(current, name);
    const stats = ifReachable(() => lstatSync(next, { throwIfNoEntry: false }));
    if (stats === undefined) {
      current = next;
    } else if (!stats.isSymbolicLink()) {
      // The system's own spelling settles letter case and Windows short names.
      current = ifReachable(() => realpathSync.native(next)) ?? next;
    } else if (++links > MAX_LINKS) {
      return undefined;
    } else {
      turnTo(readlinkSync(next));
    }
  }
  return current;
}
