import type { UpdateCheck } from "../../../../shared/discovery.ts";
import { isPinned } from "../../../../shared/origin.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import { takeForComparing } from "../../base/snapshot/on-disk.ts";
import type { Workspace } from "../../base/workspace.ts";
import { assertSignatureHolds, type Package } from "../../formats/package.ts";
import { assertNotCancelled } from "../../sources/cancel.ts";
import type { Access } from "../../sources/source.ts";
import { readLedger } from "../../state/ledger.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import type { Context } from "../decide.ts";
import { hasNewerPackages } from "../packages/updates.ts";
import { fittedTo, latestVersion } from "./incoming.ts";
import { Origins } from "./origins.ts";
import { baseDigest, installedPackage } from "./review-update.ts";
import { differsOnlyInOtherEntries } from "./same-reading.ts";

async function isCurrent(workspace: Workspace, slot: Slot, latest: Package): Promise<boolean> {
  const { digest } = latest.snapshot;
  if (digest === baseDigest(slot)) {
    return true;
  }
  const installed = await installedPackage(workspace, slot, takeForComparing);
  if (installed === undefined) {
    return false;
  }
  return (
    digest === withoutLitter(installed.snapshot).digest ||
    differsOnlyInOtherEntries(installed, latest)
  );
}

async function checkSlot(workspace: Workspace, slot: Slot, origins: Origins): Promise<UpdateCheck> {
  const { id, kind } = slot;
  const origin = slot.record?.origin;
  if (origin !== undefined && isPinned(origin)) {
    return { id, kind, status: "pinned", origin };
  }
  try {
    const latest = await fittedTo(slot, await latestVersion(workspace, slot, origins));
    assertSignatureHolds(latest);
    const latestDigest = latest.snapshot.digest;
    return (await isCurrent(workspace, slot, latest))
      ? { id, kind, status: "current", origin }
      : { id, kind, status: "outdated", origin, latestDigest };
  } catch (error) {
    const failure = expectedFailure(error);
    return failure.code === "no-origin"
      ? { id, kind, status: "no-origin" }
      : { id, kind, status: "unknown", origin, error: failure };
  }
}

async function checkPackages(
  context: Context,
  slot: Slot,
  files: UpdateCheck,
): Promise<UpdateCheck> {
  if (files.status === "outdated" || files.status === "unknown") {
    return files;
  }
  try {
    return (await hasNewerPackages(context, slot))
      ? { ...files, status: "outdated", latestDigest: slot.record?.approval?.digest }
      : files;
  } catch (error) {
    return { ...files, status: "unknown", error: expectedFailure(error) };
  }
}

/** Compares by digest, so a commit that touches only other folders is no update. Changes nothing. */
export async function checkForUpdates(
  workspace: Workspace,
  access: Access,
): Promise<UpdateCheck[]> {
  const origins = new Origins(access);
  const checks: UpdateCheck[] = [];
  for (const slot of findSlots(workspace, readLedger(workspace))) {
    const files = await checkSlot(workspace, slot, origins);
    checks.push(await checkPackages({ workspace, access }, slot, files));
    assertNotCancelled(access.signal);
  }
  return checks;
}
