import type { BoundaryDeclaration } from "../../../shared/extension.ts";
import type { Finding } from "../../../shared/review.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Package } from "../formats/package.ts";
import { activeContent, activeContentBoundary } from "./findings/active-content.ts";
import { findFindings } from "./findings/find.ts";
import { risksOf } from "./risk.ts";

export interface HashedBoundary extends BoundaryDeclaration {
  hash: string;
  risks?: Finding[];
}

export interface Examination {
  findings: Finding[];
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
  const findings = findFindings(snapshot, extension);
  const active = [...activeContent(findings, extension.contributions)].flatMap(
    ([id, its]) => activeContentBoundary(its, id) ?? [],
  );
  const declared = [...extension.boundaries, ...active];
  const boundaries = declared.map((boundary) => {
    const { id, declaration, contractHash } = boundary;
    const hash = contractHash ?? canonicalHash({ id, declaration, digest: snapshot.digest });
    const risks = risksOf(boundary, findings);
    return risks.length > 0 ? { ...boundary, hash, risks } : { ...boundary, hash };
  });
  examined.set(opened, { findings, boundaries });
  return { findings, boundaries };
}
