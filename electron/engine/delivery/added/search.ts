import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../base/files/inside.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Loaders } from "./loaded.ts";

export interface Search {
  /** What an agent would load. Where that lies beyond a link, the link. */
  loaded: string[];
  /** How many names were read. */
  names: number;
}

/** Looks through a new folder as an agent would. Reads names, and no file. */
export function searchFolder(root: string, start: string, loaders: Loaders): Search {
  const realRoot = realpathSync(root);
  const followed = new Set<string>();
  const loaded = new Set<string>();
  let names = 0;

  /** Each folder once. One inside the delivery is searched under its own name. */
  function leadsOn(link: string): boolean {
    const real = ifReachable(() => realpathSync(join(root, link)));
    if (real === undefined || followed.has(real) || isInside(realRoot, real)) {
      return false;
    }
    followed.add(real);
    return statSync(real).isDirectory();
  }

  function visit(folder: string, levels: number, link?: string): void {
    const entries = ifReachable(() => readdirSync(join(root, folder), { withFileTypes: true }));
    for (const entry of entries ?? []) {
      const path = `${folder}/${entry.name}`;
      const isLink = entry.isSymbolicLink();
      names += 1;
      if (!entry.isDirectory() && loaders.agent(path)) {
        loaded.add(link ?? path);
      } else if (levels > 1 && (isLink ? leadsOn(path) : entry.isDirectory())) {
        visit(path, levels - 1, link ?? (isLink ? path : undefined));
      }
    }
  }

  const isLink = lstatSync(join(root, start)).isSymbolicLink();
  visit(start, loaders.reach(start), isLink ? start : undefined);
  return { loaded: [...loaded], names };
}
