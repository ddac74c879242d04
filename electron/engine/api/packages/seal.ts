import { isDeepStrictEqual } from "node:util";
import type { PackageTree } from "../../../../shared/packages.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { childPath } from "../../base/snapshot/tree.ts";
import type { Package } from "../../formats/package.ts";
import { packageRequestOf } from "../../formats/package-request.ts";
import { examine } from "../../review/examine.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import type { SealedPackages } from "../../state/ledger-schema.ts";
import {
  isTreeIntact,
  readPackageList,
  sealPackageList,
  sealTree,
} from "../../state/package-trees.ts";
import { sameHash } from "../../trust/accept.ts";
import { serversOf } from "../../trust/approved.ts";
import type { Answer } from "../../trust/boundaries.ts";
import { approvedTrees, hashWithPackages } from "../../trust/packages.ts";
import { newAccess } from "../access.ts";
import { assertFromAllowedSource, shownTree } from "./resolve.ts";
import { hidesPackages, unseenPackages } from "./unseen.ts";

/** The plugin's own code finds its dependencies only beside it, so it is part of their tree. */
async function* filesOf(
  { snapshot, extension }: Package,
  tree: PackageTree,
): AsyncGenerator<UnhashedFile> {
  const { kind, packages, start } = tree;
  if (kind !== undefined) {
    return yield* (await import("./pins.ts")).pinnedFiles(tree, newAccess());
  }
  const { unpackTree } = await import("../../sources/npm/unpack-tree.ts");
  const folder = start === undefined ? (extension.tree?.folder ?? "") : "";
  yield* start === undefined ? snapshot.files.values() : [];
  for await (const file of unpackTree(packages, newAccess(), tree.usesBun)) {
    yield { ...file, path: childPath(folder, file.path) };
  }
}

/** The same packages give other files with another Python. */
function isSameTree(home: string, seal: SealedPackages, { start }: PackageTree): boolean {
  return isDeepStrictEqual(readPackageList(home, seal)?.start, start);
}

/**
 * Seals the tree that an answer's hash covers, and gives the answer for the boundary itself. One
 * whose hash covers no known tree is left as it is, to be refused as a mismatch. Every
 * approval of a server passes here.
 */
export async function sealPackages(
  { workspace: { home }, ledger }: Transaction,
  opened: Package,
  answer: Answer,
): Promise<Answer> {
  const { hash: own = "" } = examine(opened).boundaries.find(({ id }) => id === answer.id) ?? {};
  const record = ledger.records.get(ledgerKey(opened.extension));
  const tree = [shownTree(own, answer.hash), approvedTrees(home, record).get(answer.id)].find(
    (each) => each && sameHash(answer.hash, hashWithPackages(own, each.packages)),
  );
  if (tree === undefined) {
    if (sameHash(answer.hash, own) && hidesPackages(record, opened, { id: answer.id, hash: own })) {
      throw unseenPackages(opened, answer.id);
    }
    return answer;
  }
  const server = serversOf(opened).find(({ name }) => `mcp:${name}` === answer.id);
  await assertFromAllowedSource(server && packageRequestOf(opened, server));
  const hash = hashWithPackages(own, tree.packages);
  const inForce = record?.boundaries.find(({ id }) => id === answer.id)?.packages;
  // A rollback needs no download, and nor does a change of access.
  const kept = [record?.previous?.packages?.[answer.id], inForce].find(
    (seal) => seal?.hash === hash && isSameTree(home, seal, tree) && isTreeIntact(home, seal),
  );
  const digest = kept ? kept.digest : await sealTree(home, filesOf(opened, tree));
  const packages = { hash, digest, list: await sealPackageList(home, tree) };
  return { ...answer, hash: own, packages };
}
