import { underDigest, withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { withItsLitter } from "../../formats/package.ts";
import { sharedPlacement } from "../../state/workspace/claimed-placement.ts";
import { captureInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { approvedTrees, pinsOf } from "../packages.ts";
import { lockedOrigin } from "./locked-origin.ts";
import type { LockEntry } from "./lockfile.ts";

/** The approved packages of each server, over those that a teammate locked for the same bytes. */
export function packagesOf(
  { home }: Workspace,
  { record }: Slot,
  digest: string,
  before?: LockEntry,
): LockEntry["packages"] {
  const trees = record?.approval?.digest === digest ? [...approvedTrees(home, record)] : [];
  const own = trees.map(([id, { packages }]) => [id, pinsOf(packages)] as const);
  const theirs = Object.entries((before?.digest === digest && before.packages) || {});
  const all = [...new Map([...theirs, ...own])].sort(([one], [other]) => compareText(one, other));
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}

/** The entry for the bytes that are in a slot now. */
export async function entryOf(
  workspace: Workspace,
  slot: Slot,
  before?: LockEntry,
): Promise<LockEntry> {
  const { kind, id, record } = slot;
  const captured = await captureInstalled(workspace, slot);
  const snapshot = await withItsLitter(captured);
  const { digest } = withoutLitter(snapshot);
  // An origin holds what was imported from it, and not what that was edited into.
  const origin =
    record?.imported && underDigest(snapshot, record.imported.digest) ? record.origin : undefined;
  const executables = [...snapshot.files.values()].filter((file) => file.executable);
  return {
    kind,
    id,
    format: captured.format.id,
    digest,
    origin: origin && lockedOrigin(workspace, origin),
    placement: sharedPlacement(slot.placement),
    executables: executables.length > 0 ? executables.map((file) => file.path) : undefined,
    packages: packagesOf(workspace, slot, digest, before),
  };
}
