import type { McpContribution } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { PackageTree, Sealing } from "../../../../shared/packages.ts";
import type { Boundary, Finding, PinnedDependency } from "../../../../shared/review.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { withFields, withLazy } from "../../base/lazy-fields.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { packageRequestOf } from "../../formats/package-request.ts";
import { packageChanges } from "../../review/package-changes.ts";
import { assertNotCancelled } from "../../sources/cancel.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { isTreeIntact, readPackageList } from "../../state/package-trees.ts";
import { serversOf } from "../../trust/approved.ts";
import { hashWithPackages, previousTree } from "../../trust/packages.ts";
import type { OpenReview } from "../../trust/review.ts";
import { readLockfile } from "../../trust/team/lockfile.ts";
import type { Context } from "../decide.ts";
import { isLasting } from "./lasting.ts";
import type { Wanted } from "./resolve.ts";
import { noteOutcome } from "./unseen.ts";

/**
 * - `approved` shows only what is approved, and uses no network.
 * - `pending` also finds the packages of what is not, as the lockfile pins them.
 * - `newest` finds the newest packages of every server, for an update.
 * - `previous` shows those that the last update replaced, for a rollback.
 */
export type Reach = "approved" | "pending" | "newest" | "previous";

function lockedPins(
  workspace: Workspace,
  { extension, snapshot }: Package,
  id: string,
): PinnedDependency[] | undefined {
  const entry = readLockfile(workspace)?.get(ledgerKey(extension));
  return entry?.digest === snapshot.digest ? entry.packages?.[id] : undefined;
}

function sealedWith(boundary: Boundary, sealing: Sealing & { state: "sealed" }): Boundary {
  const { kind, start, packages } = sealing.tree;
  const caveat = start || kind === "image" ? boundary.caveatIfSealed : boundary.caveat;
  return { ...boundary, hash: hashWithPackages(boundary.hash, packages), caveat, sealing };
}

function failedToSeal(error: unknown): Sealing {
  const failure = expectedFailure(error);
  return isLasting(failure)
    ? { state: "unsealable", reason: failure.message }
    : { state: "unavailable", error: failure };
}

async function withTree(
  { workspace, access }: Context,
  boundary: Boundary,
  wanted: Wanted,
  reach: Reach,
): Promise<Boundary> {
  const { opened } = wanted;
  const record = readLedger(workspace).records.get(ledgerKey(opened.extension));
  const seal = record?.boundaries.find(({ id }) => id === boundary.id)?.packages;
  const before = seal && readPackageList(workspace.home, seal);
  const isInForce = (packages: PinnedDependency[]): boolean =>
    boundary.approved && hashWithPackages(boundary.hash, packages) === seal?.hash;

  function showing(tree: PackageTree): Boundary {
    if (seal === undefined || !isInForce(tree.packages)) {
      const changes = before && packageChanges(before.packages, tree.packages);
      return { ...sealedWith(boundary, { state: "sealed", tree, changes }), approved: false };
    }
    const damaged = before === undefined || !isTreeIntact(workspace.home, seal);
    const sealing = { state: "sealed", tree, ...(damaged && { damaged }) } as const;
    return { ...sealedWith(boundary, sealing), approved: !damaged };
  }

  function asApproved(): Boundary | undefined {
    if (seal !== undefined) {
      return before && showing(before);
    }
    const isRunner = wanted.request.type !== "lockfile";
    return isRunner ? { ...boundary, sealing: { state: "unsealed" } } : boundary;
  }

  const standing = boundary.approved ? asApproved() : undefined;
  if (reach === "approved") {
    return standing ?? boundary;
  }
  const earlier = reach === "previous" ? previousTree(workspace.home, record, boundary) : undefined;
  try {
    if (earlier !== undefined) {
      const { fetchAhead, keepShown } = await import("./resolve.ts");
      const kept = record?.previous?.packages?.[boundary.id];
      // A damaged tree is sealed again, and that must not download under the lock.
      if (kept === undefined || !isTreeIntact(workspace.home, kept)) {
        await fetchAhead(earlier, access);
      }
      return showing(keepShown(wanted, earlier));
    }
    const pins = reach === "newest" ? undefined : lockedPins(workspace, opened, boundary.id);
    if (reach !== "newest" && standing && (pins === undefined || isInForce(pins))) {
      if (standing.sealing?.state === "sealed" && standing.sealing.damaged) {
        await (await import("./resolve.ts")).fetchAhead(standing.sealing.tree, access);
      }
      return standing;
    }
    const { resolveTree } = await import("./resolve.ts");
    const tree = await resolveTree({ ...wanted, pins }, access, reach === "newest");
    const hasTree = tree.packages.length > 0;
    noteOutcome(boundary.hash, hasTree);
    return hasTree ? showing(tree) : { ...boundary, sealing: undefined };
  } catch (error) {
    assertNotCancelled(access.signal);
    const sealing = failedToSeal(error);
    noteOutcome(boundary.hash, sealing.state !== "unsealable");
    if (reach === "newest" && boundary.approved && sealing.state === "unavailable") {
      throw Refusal.from(sealing.error);
    }
    return standing ?? { ...boundary, sealing, approved: false };
  }
}

function isAbout({ declaredAt }: McpContribution, { code, file, line }: Finding): boolean {
  return code === "unpinned-server" && declaredAt?.file === file && declaredAt.line === line;
}

/** The review, with the packages that each server would run from, and hashes that cover them. */
export async function withPackages<Shown extends OpenReview>(
  context: Context,
  shown: Shown,
  reach: Reach = "pending",
): Promise<Shown> {
  const { review, current: opened } = shown;
  const boundaries = new Map(review.boundaries.map((boundary) => [boundary.id, boundary]));
  const servers = serversOf(opened);
  for (const server of servers) {
    const boundary = boundaries.get(`mcp:${server.name}`);
    const request = packageRequestOf(opened, server);
    if (boundary !== undefined && request !== undefined) {
      boundaries.set(
        boundary.id,
        request.type === "unsealable"
          ? { ...boundary, sealing: { state: "unsealable", reason: request.reason } }
          : await withTree(context, boundary, { opened, request, hash: boundary.hash }, reach),
      );
    }
  }
  function isSealed({ name }: McpContribution): boolean {
    const sealing = boundaries.get(`mcp:${name}`)?.sealing;
    return sealing?.state === "sealed" && sealing.tree.unpinned === undefined;
  }
  function stillHolds(finding: Finding): boolean {
    const subjects = servers.filter((server) => isAbout(server, finding));
    return subjects.length === 0 || !subjects.every(isSealed);
  }
  const { changes: before } = review;
  const newBoundaries = before?.newBoundaries.map((each) => boundaries.get(each.id) ?? each);
  const changes =
    before &&
    withLazy(withFields(before, { newBoundaries }), {
      newFindings: () => before.newFindings.filter(stillHolds),
    });
  const reviews = review.reviews?.map((signed) => ({
    ...signed,
    boundaries: signed.boundaries.filter((id) => {
      const { sealing, hash } = boundaries.get(id) ?? {};
      return sealing?.state !== "sealed" || signed.packages?.[id] === hash;
    }),
  }));
  const whole = withFields(review, {
    boundaries: [...boundaries.values()],
    reviews,
    ...(changes && { changes }),
  });
  return {
    ...shown,
    review: withLazy(whole, { findings: () => review.findings.filter(stillHolds) }),
  };
}
