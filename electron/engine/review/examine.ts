import type { BoundaryDeclaration } from "../../../shared/extension.ts";
import type { Finding } from "../../../shared/review.ts";
import { withLazy } from "../base/lazy-fields.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Package } from "../formats/package.ts";
import { activeContent, activeContentBoundary } from "./findings/active-content.ts";
import { findActive, findFindings } from "./findings/find.ts";
import { risksOf } from "./risk.ts";

export interface HashedBoundary extends BoundaryDeclaration {
  hash: string;
  risks?: Finding[];
}

export interface Examination {
  /** Searched for when first read, since that takes every rule over every file. */
  readonly findings: Finding[];
  /** Those of active content. */
  active: Finding[];
  boundaries: HashedBoundary[];
}

const examined = new WeakMap<Package, Examination>();

/** What follows from a package's content alone, whatever the workspace has approved. */
export function examine(opened: Package): Examination {
  const known = examined.get(opened);
  if (known !== undefined) {
    return known;
  }
  const { snapshot, extension } = opened;
  const active = findActive(snapshot, extension);
  const found = withLazy({ active }, { findings: () => findFindings(snapshot, extension, active) });
  const ofContent = [...activeContent(active, extension.contributions)].flatMap(
    ([id, its]) => activeContentBoundary(its, id) ?? [],
  );
  const declared = [...extension.boundaries, ...ofContent];
  const boundaries = declared.map((boundary) => {
    const { id, declaration, contractHash } = boundary;
    const hash = contractHash ?? canonicalHash({ id, declaration, digest: snapshot.digest });
    const risks = boundary.kind === "member" ? risksOf(boundary, found.findings) : [];
    return risks.length > 0 ? { ...boundary, hash, risks } : { ...boundary, hash };
  });
  const examination = Object.assign(found, { boundaries });
  examined.set(opened, examination);
  return examination;
}
