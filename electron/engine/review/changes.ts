import type {
  Changes,
  EarlierApproval,
  FileChange,
  Finding,
  Review,
} from "../../../shared/review.ts";
import { withLazy } from "../base/lazy-fields.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import { lineEndingsOnly } from "../base/snapshot/line-endings.ts";
import { byPath, type Snapshot, type SnapshotFile } from "../base/snapshot/snapshot.ts";
import type { Package } from "../formats/package.ts";
import { examine, type HashedBoundary } from "./examine.ts";
import { isExecutableCode } from "./findings/executable.ts";
import { newlyRun, widerAgents } from "./gained.ts";

export function changedFiles(before: Snapshot | undefined, after: Snapshot): FileChange[] {
  const changes: FileChange[] = [];
  for (const { path, sha256 } of after.files.values()) {
    const old = before?.files.get(path);
    if (old?.sha256 !== sha256) {
      changes.push({ path, change: old === undefined ? "added" : "modified" });
    }
  }
  for (const path of before?.files.keys() ?? []) {
    if (!after.files.has(path)) {
      changes.push({ path, change: "removed" });
    }
  }
  return changes.sort(byPath);
}

function isNewExecutable(file: SnapshotFile, old: SnapshotFile | undefined): boolean {
  const gainedExecuteBit = file.executable && !old?.executable;
  return gainedExecuteBit || (old?.sha256 !== file.sha256 && isExecutableCode(file));
}

/** Without the line, which moves whenever text is added above it. */
function findingKey({ code, severity, file, excerpt, exact }: Finding): string {
  return JSON.stringify([code, severity, file, excerpt, exact]);
}

/** Without the digest, which differs whenever anything does. */
function boundaryKey({ id, declaration, details }: HashedBoundary): string {
  return JSON.stringify([id, canonicalHash(declaration), details]);
}

/** With no `approved` package to compare with, everything counts as new. */
export function describeChanges(
  approvedDigest: string,
  approved: Package | undefined,
  current: Package,
  review: Review,
  approvedBefore: EarlierApproval[],
): Changes {
  const before = approved && examine(approved);
  const after = examine(current);
  const oldPermissions = new Set(approved?.extension.permissions.map(({ id }) => id));
  const oldBoundaries = new Set(before?.boundaries.map(boundaryKey));
  const newBoundaries = after.boundaries.filter((each) => !oldBoundaries.has(boundaryKey(each)));
  const newBoundaryIds = new Set(newBoundaries.map(({ id }) => id));
  const changes = {
    approvedDigest,
    comparable: approved !== undefined,
    lineEndingsOnly: approved !== undefined && lineEndingsOnly(approved.snapshot, current.snapshot),
    newPermissions: review.permissions.filter(({ id }) => !oldPermissions.has(id)),
    newExecutables: [...current.snapshot.files.values()]
      .filter((file) => isNewExecutable(file, approved?.snapshot.files.get(file.path)))
      .map((file) => file.path),
    newBoundaries: review.boundaries.filter(({ id }) => newBoundaryIds.has(id)),
    widerAgents: widerAgents(approved, current),
    approvedBefore,
    files: changedFiles(approved?.snapshot, current.snapshot),
  };
  return withLazy(changes, {
    newlyRun: () => newlyRun(approved, review.files),
    newFindings(): Finding[] {
      const oldFindings = new Set(before?.findings.map(findingKey));
      return after.findings.filter((finding) => !oldFindings.has(findingKey(finding)));
    },
  });
}
