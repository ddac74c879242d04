import { Refusal } from "../../../shared/failure.ts";
import { exists } from "../base/files/exists.ts";
import { isInside } from "../base/files/inside.ts";
import { removeFile } from "../base/files/retry.ts";
import { removeTree } from "../base/files/staging.ts";
import { writeState } from "../base/files/write-state.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import { deliveriesPath } from "../state/deliveries-path.ts";
import type { Deliveries, OwnedEntry } from "../state/deliveries-schema.ts";
import { hookCopiesPath } from "../state/store.ts";
import { applyFiles } from "./apply.ts";
import { guardListPath } from "./guard-list.ts";
import { isInHome } from "./plan-copies.ts";
import { planEntries } from "./plan-entries.ts";
import { Survey } from "./survey.ts";
import { marketplaceFolder } from "./whole/names.ts";
import { tidyMarketplace } from "./whole/upkeep.ts";

function entriesOutside({ workspace, entries }: Deliveries): OwnedEntry[] {
  return entries.filter(({ file }) => !isInside(workspace, file) && exists(file));
}

/** What a project has for agents outside its own folder, in words. */
export function deliveredOutside(workspace: Workspace): string[] {
  const files = new Set(entriesOutside(readDeliveries(workspace)).map(({ file }) => file));
  return [
    ...[...files].map((file) => `entries in ${file}`),
    ...(exists(marketplaceFolder(workspace)) ? ["its marketplace"] : []),
    ...(exists(guardListPath(workspace)) ? ["its list of guards"] : []),
  ];
}

/**
 * Takes all that away, for a project whose folder is missing. Its links, and the record of what is
 * in that folder, stay for its return. Call it under the lock.
 */
export async function withdrawGone(workspace: Workspace): Promise<void> {
  removeFile(guardListPath(workspace));
  removeTree(hookCopiesPath(workspace));
  if (!exists(deliveriesPath(workspace))) {
    return;
  }
  const before = readDeliveries(workspace);
  const outside = entriesOutside(before);
  const changes = planEntries(new Survey(workspace, []), [], outside, (path) => ({ path }));
  const kept = await applyFiles(workspace, changes);
  const after: Deliveries = {
    ...before,
    entries: [...before.entries.filter((entry) => !outside.includes(entry)), ...kept],
    copies: before.copies.filter((copy) => !isInHome(copy)),
  };
  await writeState(deliveriesPath(workspace), after);
  await tidyMarketplace(workspace, { ...after, links: [] }, before);

  const conflict = changes
    .flatMap(({ steps }) => steps)
    .find(({ action }) => action === "conflict");
  if (conflict !== undefined) {
    const message = `${conflict.path} keeps an entry of ${workspace.root}. ${conflict.reason}`;
    throw new Refusal("delivery-conflict", message, conflict.hint ?? "Try again.");
  }
}
