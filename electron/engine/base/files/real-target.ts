import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, sep } from "node:path";
import { ifReachable } from "./system-error.ts";

const MAX_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

let remembered: Map<string, string> | undefined;

function followByName(path: string): string | undefined {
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

/** The system is far quicker, unless the path has a link that leads nowhere. */
function askSystem(path: string): string | undefined {
  const known = remembered?.get(path);
  if (known !== undefined) {
    return known;
  }
  const real = existsSync(path) ? realpathSync.native(path) : missingEnd(path);
  if (real !== undefined) {
    remembered?.set(path, real).set(real, real);
  }
  return real;
}

function missingEnd(path: string): string | undefined {
  const folder = dirname(path) === path ? undefined : askSystem(dirname(path));
  const end = folder && join(folder, basename(path));
  return end && lstatSync(end, { throwIfNoEntry: false }) === undefined ? end : undefined;
}

/**
 * Where an absolute path leads, even if its end, or a link's target, does not exist yet.
 * Undefined for a circle of links.
 */
export function realTarget(path: string): string | undefined {
  return (isAbsolute(path) ? ifReachable(() => askSystem(path)) : undefined) ?? followByName(path);
}

/** For one look at hundreds of paths in the same few folders, which changes no link meanwhile. */
export function rememberingTargets<Value>(look: () => Value): Value {
  remembered = new Map();
  try {
    return look();
  } finally {
    remembered = undefined;
  }
}
