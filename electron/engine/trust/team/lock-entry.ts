import { underDigest, withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import type { Workspace } from "../../base/workspace.ts";
import { withItsLitter } from "../../formats/package.ts";
import { sharedPlacement } from "../../state/workspace/claimed-placement.ts";
import { captureInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { lockedOrigin } from "./locked-origin.ts";
import type { LockEntry } from "./lockfile.ts";

/** The entry for the bytes that are in a slot now. */
export async function entryOf(workspace: Workspace, slot: Slot): Promise<LockEntry> {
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
  };
}
