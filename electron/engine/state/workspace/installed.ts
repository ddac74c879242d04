import { resolve } from "node:path";
import { restoreOrForget } from "../../../../shared/common-hints.ts";
import { type Problem, Refusal } from "../../../../shared/failure.ts";
import { blank, joinHints, suggest } from "../../../../shared/hint.ts";
import type { ClaimedOrigin } from "../../../../shared/review.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { underDigest, withCoveredLitter } from "../../base/snapshot/earlier-digest.ts";
import { withInertGitSettings } from "../../base/snapshot/git-settings.ts";
import { takeForComparing } from "../../base/snapshot/on-disk.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Take } from "../../base/snapshot/take.ts";
import type { Workspace } from "../../base/workspace.ts";
import {
  type CapturedPackage,
  capturePackage,
  type Package,
  readCaptured,
  withItsLitter,
} from "../../formats/package.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { notInstalled } from "../codework-settings/slots.ts";
import { compositeTermsOf } from "../composite-terms.ts";
import type { Summary } from "../ledger-schema.ts";
import { readSealed, type Seal } from "../store.ts";
import { isInOwnFolder, type Place } from "./layout.ts";
import { readClaimedOrigin } from "./origin-file.ts";
import type { Slot } from "./slots.ts";

export function folderOf(workspace: Workspace, slot: Slot): string {
  return slot.lentFrom ?? resolve(workspace.root, slot.location);
}

export function summarize({ extension, snapshot }: Package): Summary {
  const { format, name, description, version, identity, placement } = extension;
  const { digest } = snapshot;
  const bundle = compositeTermsOf(extension);
  return { digest, format, name, description, version, identity, placement, bundle };
}

export function missing(slot: Slot): Refusal {
  if (slot.declared !== undefined) {
    return notInstalled(slot.declared);
  }
  if (slot.inPlace) {
    const declare = suggest("Declare it.", "add", blank("source"));
    const hint = joinHints(declare, suggest("Or forget it.", "remove", slot));
    return new Refusal("not-found", `No settings declare ${slot.location} any more.`, hint);
  }
  const hint = restoreOrForget(slot, slot.record?.approval !== undefined);
  const other = slot.shadows ? ` ${slot.shadows} is not read in its place.` : "";
  return new Refusal("not-found", `The folder ${slot.location} is missing.${other}`, hint);
}

function shadowWarnings({ shadows, location }: Slot): Problem[] {
  if (shadows === undefined) {
    return [];
  }
  const message = `It is not read, because ${location} has the same id.`;
  return [{ file: shadows, message, fix: "Keep one of the two." }];
}

async function captureFolder(
  workspace: Workspace,
  slot: Slot,
  strict: boolean,
  take?: Take,
): Promise<CapturedPackage> {
  if (slot.inPlace) {
    return (await import("../../formats/in-place.ts")).captureInPlace(folderOf(workspace, slot));
  }
  const { kind, placement } = slot;
  return capturePackage(folderTree(folderOf(workspace, slot)), { kind, placement, strict, take });
}

/** The snapshot under a recorded digest, by the litter in its sealed copy or in its own folder. */
export async function asRecorded(
  { home }: Workspace,
  captured: CapturedPackage,
  seal: Seal,
): Promise<Snapshot | undefined> {
  const own = underDigest(await withItsLitter(captured), seal.digest);
  const litter = own ? undefined : (await readSealed(home, seal, takeForComparing))?.litter;
  return litter ? underDigest({ ...captured.snapshot, litter }, seal.digest) : own;
}

/** Reads and hashes every installed byte. Nothing here trusts a size or a time. */
export async function captureInstalled(
  workspace: Workspace,
  slot: Slot,
  strict: boolean = false,
  take?: Take,
): Promise<CapturedPackage> {
  const refusal = slot.present ? slot.refusal : missing(slot);
  if (refusal !== undefined) {
    throw refusal.about({ extension: refKey(slot) });
  }
  const captured = await captureFolder(workspace, slot, strict, take);
  const approval = slot.record?.approval;
  if (approval === undefined || approval.digest === captured.snapshot.digest) {
    return captured;
  }
  // Only an approval lends its digest: litter that a lockfile covers was never shown to this user.
  return {
    ...captured,
    snapshot: (await asRecorded(workspace, captured, approval)) ?? captured.snapshot,
  };
}

/** What to write into a workspace, for `captureInstalled` to give this snapshot in any checkout. */
export function installedForm(snapshot: Snapshot, { location }: Place): Snapshot {
  const whole = withCoveredLitter(snapshot);
  return isInOwnFolder(location) ? withInertGitSettings(whole) : whole;
}

/** Reads installed or sealed bytes as the extension of this slot, whose id is its folder's name. */
export async function readAsInstalled(
  slot: Slot,
  captured: CapturedPackage,
  strict: boolean = false,
): Promise<Package> {
  const options = { folderName: slot.id, inPlace: true, strict, placement: slot.placement };
  const { snapshot, extension } = await readCaptured(captured, options);
  // A name that came from the source's folder outlives that folder's renaming to the id.
  const importedName = extension.derived.includes("name") ? slot.record?.imported?.name : undefined;
  return {
    snapshot,
    extension: { ...extension, id: slot.id, name: importedName ?? extension.name },
  };
}

/** A claim is of interest only where the ledger knows no better. */
export async function claimedOriginOf(
  workspace: Workspace,
  slot: Slot,
): Promise<ClaimedOrigin | undefined> {
  const readable = slot.present && slot.refusal === undefined && !slot.inPlace;
  return readable && slot.record?.origin === undefined
    ? readClaimedOrigin(folderTree(folderOf(workspace, slot)))
    : undefined;
}

export async function openInstalled(
  workspace: Workspace,
  slot: Slot,
  strict: boolean = false,
  take?: Take,
): Promise<Package> {
  const opened = await readAsInstalled(
    slot,
    await captureInstalled(workspace, slot, strict, take),
    strict,
  );
  const claimedOrigin = await claimedOriginOf(workspace, slot);
  const warnings = [...opened.extension.warnings, ...shadowWarnings(slot)];
  return {
    snapshot: {
      ...opened.snapshot,
      leftOut: opened.snapshot.leftOut.filter(({ reason }) => reason !== "origin"),
    },
    extension: { ...opened.extension, warnings },
    origin: slot.record?.origin,
    edited: !underDigest(opened.snapshot, slot.record?.imported?.digest ?? ""),
    claimedOrigin,
  };
}
