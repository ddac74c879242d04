import { Refusal } from "../../../shared/failure.ts";
import { listedByOf, marketplaceEntry } from "../../../shared/origin.ts";
import type { Origin } from "../../../shared/review.ts";
import { underDigest } from "../base/snapshot/earlier-digest.ts";
import { withEndingsOf } from "../base/snapshot/line-endings.ts";
import type { Snapshot, SnapshotFile } from "../base/snapshot/snapshot.ts";
import type { Workspace } from "../base/workspace.ts";
import { readElsewhere } from "../formats/elsewhere.ts";
import { capturePackage, openFromSource, type Package } from "../formats/package.ts";
import { reopen } from "../sources/origins.ts";
import type { Remotes } from "../sources/remotes.ts";
import { snapshotTree } from "../sources/snapshot-tree.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import { readSealed } from "../state/store.ts";
import { readAsInstalled } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { onThisMachine } from "../trust/team/locked-origin.ts";
import type { LockEntry } from "../trust/team/lockfile.ts";
import { lockedListing } from "./locked-listing.ts";

/** Reads the bytes as the extension that they will be once they are in the slot. */
async function asInstalled(
  slot: Slot,
  entry: LockEntry,
  fetched: Snapshot,
  origin: Origin | undefined,
): Promise<Package> {
  const executables = new Set(entry.executables);
  const withModes = [...fetched.files].map(([path, file]): [string, SnapshotFile] => [
    path,
    { ...file, executable: executables.has(path) },
  ]);
  const snapshot = { ...fetched, files: new Map(withModes) };
  const { kind, placement } = slot;
  const captured = await capturePackage(snapshotTree(slot.id, snapshot), { kind, placement });
  const { extension } = await readAsInstalled(slot, captured);
  return { snapshot, extension, origin };
}

/** The store proves the bytes and not where they came from, so only the ledger's origin stays. */
export async function fromStore(
  workspace: Workspace,
  slot: Slot,
  entry: LockEntry,
): Promise<Package | undefined> {
  const { digest, format, executables = [] } = entry;
  const sealed = await readSealed(workspace.home, { digest, format, executables });
  const origin = slot.record?.imported?.digest === digest ? slot.record.origin : undefined;
  return sealed && asInstalled(slot, entry, sealed, origin);
}

export async function fromOrigin(
  workspace: Workspace,
  slot: Slot,
  entry: LockEntry,
  remotes: Remotes,
): Promise<Package> {
  if (entry.origin === undefined) {
    throw new Refusal(
      "no-origin",
      "The lockfile gives no origin to fetch it from.",
      "Ask whoever locked it to commit its folder, or to import it from a repository or from npm.",
    );
  }
  const { source, folder } = await reopen(onThisMachine(workspace, entry.origin), remotes);
  const listing = await lockedListing(workspace, entry.origin, source.originOf(folder), remotes);
  const name = listedByOf(entry.origin) ? undefined : marketplaceEntry(entry.origin);
  const options = { entry: name, sourceId: slot.placement?.sourceId };
  const picks = options.entry === undefined ? [] : [{ withoutLinks: true, pickedOnly: true }];
  let failure: unknown;
  // After today's reading, those that an earlier lockfile's digest may stand for.
  for (const reading of [{}, { withoutLinks: true }, ...picks]) {
    try {
      const { snapshot, origin } = listing
        ? await readElsewhere(listing, source, { ...options, ...reading })
        : await openFromSource(source, folder, { ...options, ...reading });
      // A folder of the project is itself a checkout.
      const locked = underDigest(snapshot, entry.digest) ?? withEndingsOf(snapshot, entry.digest);
      if (locked !== undefined) {
        return await asInstalled(slot, entry, locked, origin);
      }
    } catch (error) {
      if (!(error instanceof Refusal) || isSourceFault(error)) {
        throw error;
      }
      failure ??= error;
    }
  }
  throw (
    failure ??
    new Refusal(
      "source-changed",
      "Its origin does not hold the bytes that were locked.",
      "Find out why. To take what is there now, import it and review it: the lockfile follows.",
    )
  );
}
