import { resolve } from "node:path";
import { type CodeAccess, DEFAULT_ACCESS } from "../../shared/access.ts";

export interface AccessOptions {
  allowRead?: string[];
  allowWrite?: string[];
  network?: boolean;
  confined?: boolean;
  unconfined?: boolean;
}

export function changesAccess(options: AccessOptions): boolean {
  const { allowRead, allowWrite, network, confined, unconfined } = options;
  return [allowRead, allowWrite, network, confined, unconfined].some((each) => each !== undefined);
}

function inFull(paths: string[] = []): string[] {
  return paths.map((path) => (path === "" || path.startsWith("~") ? path : resolve(path)));
}

/** The options add to the present access. `--confined` starts again from the default. */
export function accessWith(options: AccessOptions, present?: CodeAccess): CodeAccess {
  const base = present?.confined && !options.confined ? present : DEFAULT_ACCESS;
  return {
    confined: !options.unconfined,
    network: options.network ?? base.network,
    read: [...base.read, ...inFull(options.allowRead)],
    write: [...base.write, ...inFull(options.allowWrite)],
  };
}
