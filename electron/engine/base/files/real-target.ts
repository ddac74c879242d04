import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, sep } from "node:path";
import { ifReachable } from "./system-error.ts";

const MAX_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

function followByName(path: string): string | undefined {
  const names: string[] = [];
  let current = "";
  let links = 0;
  let isSettled = true;

  function turnTo(route: string): void {
    const { root } = parse(route);
    current = root || current;
    names.unshift(...route.slice(root.length).split(SEPARATOR));
  }

  // The system's own spelling settles letter case and Windows short names.
  function settle(): void {
    if (!isSettled) {
      current = ifReachable(() => realpathSync.native(current)) ?? current;
      isSettled = true;
    }
  }

  turnTo(path);
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(current, name);
    const stats = ifReachable(() => lstatSync(next, { throwIfNoEntry: false }));
    if (stats === undefined) {
      settle();
      current = join(current, name);
    } else if (!stats.isSymbolicLink()) {
      current = next;
      isSettled = false;
    } else if (++links > MAX_LINKS) {
      return undefined;
    } else {
      turnTo(readlinkSync(next));
    }
  }
  settle();
  return current;
}

/** The system is far quicker, for a path that is there or lacks only its last name. */
function askSystem(path: string): string | undefined {
  if (existsSync(path)) {
    return realpathSync.native(path);
  }
  const folder = dirname(path);
  const end = existsSync(folder) ? join(realpathSync.native(folder), basename(path)) : undefined;
  return end && lstatSync(end, { throwIfNoEntry: false }) === undefined ? end : undefined;
}

/**
 * Where an absolute path leads, even if its end, or a link's target, does not exist yet.
 * Undefined for a circle of links.
 */
export function realTarget(path: string): string | undefined {
  return (isAbsolute(path) ? ifReachable(() => askSystem(path)) : undefined) ?? followByName(path);
}
