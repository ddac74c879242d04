import { sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Inventory, Undoable, Unmanaged, Unreadable } from "../../../../shared/inventory.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import { readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { readHooks } from "./hooks.ts";
import { describeOriginal, idOf, type Original, pluginHolders, type Wanted } from "./original.ts";
import { readPlugins } from "./plugins.ts";
import { readServers } from "./servers.ts";
import { readSkills } from "./skills.ts";
import { hasOriginals } from "./take-skill.ts";

async function* readOriginals(
  workspace: Workspace,
  wanted: Wanted,
  unreadable: Unreadable[] = [],
): AsyncGenerator<Original> {
  yield* readSkills(workspace, wanted, unreadable);
  yield* await readServers(workspace, wanted, unreadable);
  yield* readPlugins(workspace, wanted, unreadable);
}

export function describeAdopted(record: LedgerRecord): Undoable {
  const { kind, id, approval, adoptedFrom = [], formerPlaces = [] } = record;
  const originals = adoptedFrom.map(({ agent, key }) => ({ agent, key }));
  const places = formerPlaces.map(({ path }) => path.replaceAll(sep, "/"));
  return { kind, id, name: approval?.name ?? id, originals, places };
}

export function listAdopted(workspace: Workspace): Undoable[] {
  return [...readLedger(workspace).records.values()]
    .filter(
      ({ adoptedFrom, formerPlaces }) =>
        adoptedFrom || (formerPlaces && hasOriginals(workspace, formerPlaces)),
    )
    .map(describeAdopted);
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
    hooks: readHooks(workspace, unreadable),
    // One file can hold servers, plugins and hooks.
    unreadable: unreadable.filter(
      (each, index) => unreadable.findIndex(({ path }) => path === each.path) === index,
    ),
  };
}

function partsOf(given: string): { slug: string; hash?: string } {
  const [, name = given, hash] = /^(.*)@([\da-f]{8})$/is.exec(given) ?? [];
  return { slug: slugId(name), hash: hash?.toLowerCase() };
}

/** For each of these ids or names, those that have it. The agents' folders are listed once. */
export async function findOriginals(
  workspace: Workspace,
  names: string[],
): Promise<Map<string, Original[]>> {
  const bySlug = new Map(names.map((name) => [partsOf(name).slug, [] as Original[]]));
  const keyed = new Map<string, Original[]>();
  for await (const original of readOriginals(workspace, (each) => bySlug.has(slugId(each)))) {
    keyed.set(idOf(workspace, original), [original]);
    const keys = pluginHolders(original).flatMap(({ plugin }) => [plugin.name, plugin.key]);
    for (const slug of new Set([original.name, ...keys].map((name) => slugId(name)))) {
      bySlug.get(slug)?.push(original);
    }
  }
  return new Map(
    names.map((name) => {
      const { slug, hash } = partsOf(name);
      return [name, (hash ? keyed.get(`${slug}@${hash}`) : bySlug.get(slug)) ?? []];
    }),
  );
}

export function onlyOriginal(
  workspace: Workspace,
  given: string,
  found: Original[] = [],
): Original {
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
