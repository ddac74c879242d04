import type { PackageTree } from "../../../shared/packages.ts";
import type { PinnedDependency } from "../../../shared/review.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Package } from "../formats/package.ts";
import { packageRequestOf } from "../formats/package-request.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { readPackageList } from "../state/package-trees.ts";

export function pinsOf(packages: PinnedDependency[]): PinnedDependency[] {
  return packages.map(({ path, name, version, integrity }) => ({ path, name, version, integrity }));
}

/** What a person accepts for a server with packages. It is the same on every system. */
export function hashWithPackages(boundaryHash: string, packages: PinnedDependency[]): string {
  return canonicalHash({ boundary: boundaryHash, packages: pinsOf(packages) });
}

/** By boundary. */
export function approvedTrees(home: string, record?: LedgerRecord): Map<string, PackageTree> {
  return new Map(
    record?.boundaries.flatMap(({ id, packages }) => {
      const tree = packages && readPackageList(home, packages);
      return tree === undefined ? [] : [[id, tree] as const];
    }),
  );
}

/** The tree that the last update replaced, if it was approved for this very boundary. */
export function previousTree(
  home: string,
  record: LedgerRecord | undefined,
  own: { id: string; hash: string },
): PackageTree | undefined {
  const seal = record?.previous?.packages?.[own.id];
  const tree = seal && readPackageList(home, seal);
  return tree && hashWithPackages(own.hash, tree.packages) === seal?.hash ? tree : undefined;
}

/** Whether a review of this boundary looks for packages. */
export function takesPackages(opened: Package, boundary: string): boolean {
  return opened.extension.contributions.some(
    (each) =>
      each.kind === "mcp" &&
      `mcp:${each.name}` === boundary &&
      (packageRequestOf(opened, each)?.type ?? "unsealable") !== "unsealable",
  );
}
