import { resolve } from "node:path";
import { type CodeAccess, DEFAULT_ACCESS } from "../../shared/access.ts";
import { Refusal } from "../../shared/failure.ts";
import { checkedHosts } from "../engine/api/hosts.ts";

export interface AccessOptions {
  allowRead?: string[];
  allowWrite?: string[];
  allowHost?: string[];
  network?: boolean;
  confined?: boolean;
  unconfined?: boolean;
}

export function changesAccess(options: AccessOptions): boolean {
  const { allowRead, allowWrite, allowHost, network, confined, unconfined } = options;
  return [allowRead, allowWrite, allowHost, network, confined, unconfined].some(
    (each) => each !== undefined,
  );
}

/** The options hold for the code that a person is asked about, and are never dropped in silence. */
export function refuseAccessOptions(options: AccessOptions, message: string): void {
  if (changesAccess(options)) {
    const hint = "Leave the access options out here, and give them to `plugseal approve`.";
    throw new Refusal("usage", message, hint);
  }
}

function inFull(paths: string[] = []): string[] {
  return paths.map((path) => (path === "" || path.startsWith("~") ? path : resolve(path)));
}

/** `--network` and `--no-network` both drop the hosts that were named before. */
function reachWith(
  { network, allowHost = [] }: AccessOptions,
  base: CodeAccess,
): Pick<CodeAccess, "network" | "hosts"> {
  if (network && allowHost.length > 0) {
    const message = "--network gives every host, and --allow-host only those that you name.";
    throw new Refusal("usage", message, "Leave one of them out.");
  }
  const kept = network === undefined ? (base.hosts ?? []) : [];
  const hosts = checkedHosts([...kept, ...allowHost]);
  return hosts.length > 0 ? { network: false, hosts } : { network: network ?? base.network };
}

/** The options add to the present access. `--confined` starts again from the default. */
export function accessWith(options: AccessOptions, present?: CodeAccess): CodeAccess {
  const base = present?.confined && !options.confined ? present : DEFAULT_ACCESS;
  return {
    confined: !options.unconfined,
    ...reachWith(options, base),
    read: [...base.read, ...inFull(options.allowRead)],
    write: [...base.write, ...inFull(options.allowWrite)],
  };
}
