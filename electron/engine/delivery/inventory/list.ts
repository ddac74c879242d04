import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type {
  AdoptedPlugin,
  Inventory,
  Unmanaged,
  Unreadable,
} from "../../../../shared/inventory.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import { readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { describeOriginal, idOf, type Original, type Wanted } from "./original.ts";
import { readPlugins } from "./plugins.ts";
import { readServers } from "./servers.ts";
import { readSkills } from "./skills.ts";

async function* readOriginals(
  workspace: Workspace,
  wanted: Wanted,
  unreadable: Unreadable[] = [],
): AsyncGenerator<Original> {
  yield* readSkills(workspace, wanted, unreadable);
  yield* await readServers(workspace, wanted, unreadable);
  yield* readPlugins(workspace, wanted, unreadable);
}

export function describeAdopted({ id, approval, adoptedFrom = [] }: LedgerRecord): AdoptedPlugin {
  const originals = adoptedFrom.map(({ agent, key }) => ({ agent, key }));
  return { id, name: approval?.name ?? id, originals };
}

export function listAdopted(workspace: Workspace): AdoptedPlugin[] {
  const records = [...readLedger(workspace).records.values()];
  return records.filter(({ adoptedFrom }) => adoptedFrom).map(describeAdopted);
}

/** What agents load past Plugseal. It writes nothing, and runs nothing. */
export async function listUnmanaged(workspace: Workspace): Promise<Inventory> {
  const items: Unmanaged[] = [];
  const unreadable: Unreadable[] = [];
  for await (const original of readOriginals(workspace, () => true, unreadable)) {
    items.push(describeOriginal(workspace, original));
  }
  return {
    items: items.sort((a, b) => compareText(a.id, b.id)),
    // One file can hold both servers and plugins.
    unreadable: unreadable.filter(
      (each, index) => unreadable.findIndex(({ path }) => path === each.path) === index,
    ),
  };
}

/** Those that have this id, or this name. */
export async function findOriginals(workspace: Workspace, given: string): Promise<Original[]> {
  const [, name = given, hash] = /^(.*)@([\da-f]{8})$/is.exec(given) ?? [];
  const slug = slugId(name);
  const found: Original[] = [];
  for await (const original of readOriginals(workspace, (each) => slugId(each) === slug)) {
    if (hash === undefined || idOf(workspace, original) === `${slug}@${hash.toLowerCase()}`) {
      found.push(original);
    }
  }
  return found;
}

export async function requireOriginal(workspace: Workspace, given: string): Promise<Original> {
  const found = await findOriginals(workspace, given);
  const [first, second] = found;
  if (first === undefined) {
    const message = `No agent has an unmanaged skill, server or plugin named ${given} in ${workspace.name}.`;
    throw new Refusal("not-found", message, suggest("See what they have.", "inventory"));
  }
  if (second !== undefined) {
    const ids = found.map((each) => idOf(workspace, each)).join(", ");
    const message = `${found.length} unmanaged items are named ${given}.`;
    throw new Refusal("ambiguous-id", message, `Give one of these ids: ${ids}`);
  }
  return first;
}
