import { expectedFailure } from "../../base/files/system-error.ts";
import { withFields } from "../../base/lazy-fields.ts";
import { underDigest } from "../../base/snapshot/earlier-digest.ts";
import { takeForComparing } from "../../base/snapshot/on-disk.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Take } from "../../base/snapshot/take.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Package, withItsLitter } from "../../formats/package.ts";
import { changedFiles, describeChanges } from "../../review/changes.ts";
import { withDeclaredOptions } from "../../state/codework-settings/options.ts";
import type { Ledger } from "../../state/ledger.ts";
import { captureInstalled, openInstalled } from "../../state/workspace/installed.ts";
import { openSealed } from "../../state/workspace/sealed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { earlierApprovals } from "../../trust/boundaries.ts";
import { type OpenReview, reviewPackage } from "../../trust/review.ts";
import { fittedTo } from "./incoming.ts";

async function ifReadable<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** Undefined when the folder is missing or past reading. An update can repair either. */
export function installedSnapshot(workspace: Workspace, slot: Slot): Promise<Snapshot | undefined> {
  return ifReadable(async () =>
    withItsLitter(await captureInstalled(workspace, slot, false, takeForComparing)),
  );
}

/** Undefined when the folder is missing or invalid. */
export function installedPackage(
  workspace: Workspace,
  slot: Slot,
  take?: Take,
): Promise<Package | undefined> {
  return ifReadable(() => openInstalled(workspace, slot, false, take));
}

/** The digest that was last taken from the origin, as far as the ledger knows. */
export function baseDigest({ record }: Slot): string | undefined {
  return (record?.imported ?? record?.approval)?.digest;
}

function hasLocalEdits(slot: Slot, installed: Snapshot | undefined, incoming: Package): boolean {
  const base = baseDigest(slot);
  const holds = (digest: string): boolean => Boolean(installed && underDigest(installed, digest));
  return slot.present && base !== undefined && !holds(base) && !holds(incoming.snapshot.digest);
}

/** Reviews a package as the replacement of an installed one. It writes nothing. */
export async function reviewUpdate(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
  offered: Package,
): Promise<OpenReview> {
  const incoming = await withDeclaredOptions(await fittedTo(slot, offered), slot.declared);
  const { review, current } = reviewPackage(workspace, ledger, incoming, slot.record);
  const installed = await installedSnapshot(workspace, slot);
  const approval = slot.record?.approval;
  const approved = approval
    ? await openSealed(workspace, slot, approval, takeForComparing)
    : await installedPackage(workspace, slot, takeForComparing);
  const before = approval?.digest ?? installed?.digest ?? baseDigest(slot);
  const earlier = earlierApprovals(slot.record, current);
  const changes =
    before === undefined ? undefined : describeChanges(before, approved, current, review, earlier);
  const localEdits = hasLocalEdits(slot, installed, current)
    ? changedFiles(installed, current.snapshot)
    : undefined;
  return { review: withFields(review, { changes, localEdits }), current, approved, installed };
}
