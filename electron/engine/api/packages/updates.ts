import type { Boundary } from "../../../../shared/review.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { packageRequestOf } from "../../formats/package-request.ts";
import { readLedger } from "../../state/ledger.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { serversOf } from "../../trust/approved.ts";
import { type OpenReview, reviewPackage } from "../../trust/review.ts";
import type { Context } from "../decide.ts";
import { installedPackage } from "../updates/review-update.ts";
import { withPackages } from "./review.ts";

function hasApproved({ record }: Slot, boundary: string): boolean {
  return record?.boundaries.some(({ id }) => id === boundary) ?? false;
}

/** The installed package, if it is the approved one and an approved server of it takes packages. */
export async function packageTaker(workspace: Workspace, slot: Slot): Promise<Package | undefined> {
  if (!slot.record?.boundaries.some(({ id }) => id.startsWith("mcp:"))) {
    return undefined;
  }
  const opened = await installedPackage(workspace, slot);
  if (opened === undefined || opened.snapshot.digest !== slot.record.approval?.digest) {
    return undefined;
  }
  const takesAny = serversOf(opened).some(
    (server) =>
      hasApproved(slot, `mcp:${server.name}`) &&
      (packageRequestOf(opened, server)?.type ?? "unsealable") !== "unsealable",
  );
  return takesAny ? opened : undefined;
}

/** The approved servers for which a review shows other packages. */
export function repackaged(slot: Slot, { review }: OpenReview): Boundary[] {
  return review.boundaries.filter(
    ({ id, approved, sealing }) =>
      sealing?.state === "sealed" && !approved && hasApproved(slot, id),
  );
}

export async function hasNewerPackages(context: Context, slot: Slot): Promise<boolean> {
  const { workspace } = context;
  const opened = await packageTaker(workspace, slot);
  if (opened === undefined) {
    return false;
  }
  const plain = reviewPackage(workspace, readLedger(workspace), opened, slot.record);
  return repackaged(slot, await withPackages(context, plain, "newest")).length > 0;
}
