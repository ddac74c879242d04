import type { PackageTree } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import { subtree } from "../../base/snapshot/tree.ts";
import type { Package } from "../../formats/package.ts";
import type { PackageRequest } from "../../formats/package-request.ts";
import { readCache, writeCache } from "../../sources/cache.ts";
import { minimumAgeDays, readSettings } from "../../sources/npm/settings.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import type { Access } from "../../sources/source.ts";
import { hashWithPackages } from "../../trust/packages.ts";
import { assertMayFetch } from "../../trust/policy/allowed-sources.ts";
import { readManagedPolicy } from "../../trust/policy/managed.ts";

/** For so long a review shows the same tree again, and asks the registry nothing. */
const KEPT_MS = 60 * 60 * 1000;

export interface Wanted {
  opened: Package;
  request: Exclude<PackageRequest, { type: "unsealable" }>;
  /** The boundary's own hash, which covers no package. */
  hash: string;
  /** From the workspace's lockfile. */
  pins?: PinnedDependency[];
}

function readJsonCache<Value>(key: string): Value | undefined {
  return ifJson(readCache(key)?.toString() ?? "") as Value | undefined;
}

/** The tree that a review showed under this hash. */
export function shownTree(boundaryHash: string, accepted: string): PackageTree | undefined {
  const hash = accepted.trim().toLowerCase();
  const tree = /^[0-9a-f]{64}$/.test(hash) && readJsonCache<PackageTree>(`npm/trees/${hash}`);
  const isThatTree =
    tree && Array.isArray(tree.packages) && hashWithPackages(boundaryHash, tree.packages) === hash;
  return isThatTree ? tree : undefined;
}

async function askRegistry(
  { opened, request, pins }: Wanted,
  access: Access,
): Promise<PackageTree> {
  const { pinImage, pinNpmCommit, pinPython } = await import("./pins.ts");
  if (request.type === "image") {
    return pinImage(request, access, pins);
  }
  if (request.type === "python") {
    return pinPython(request, access, pins);
  }
  const { resolveLocked, resolveRunner } = await import("../../sources/npm/resolve-tree.ts");
  if (request.type === "runner") {
    return (await pinNpmCommit(request, access, pins)) ?? resolveRunner(request, access, pins);
  }
  const root = subtree(snapshotTree(opened.extension.id, opened.snapshot), request.folder);
  const tree = await resolveLocked(root, request.file, access, pins);
  return request.usesBun ? { ...tree, usesBun: true } : tree;
}

function lastKey(boundary: string, pins?: PinnedDependency[]): string {
  const days = minimumAgeDays(readSettings());
  return `npm/resolved/${canonicalHash({ boundary, pins, days })}`;
}

/** Makes it the tree that reviews show next, and that its hash approves. */
export function keepShown({ hash: boundary, pins }: Wanted, tree: PackageTree): PackageTree {
  const hash = hashWithPackages(boundary, tree.packages);
  writeCache(`npm/trees/${hash}`, JSON.stringify(tree));
  writeCache(lastKey(boundary, pins), JSON.stringify({ at: Date.now(), hash }));
  return tree;
}

/** Holds a server's image or repository to the managed policy, whatever the cache has. */
export async function assertFromAllowedSource(request?: PackageRequest): Promise<void> {
  const isLimited = readManagedPolicy().allowedSources !== undefined;
  const address = isLimited && request && (await import("./pins.ts")).addressOf(request);
  if (address) {
    assertMayFetch(address);
  }
}

/** Fills the cache with what it lacks of a tree, so that sealing downloads nothing under the lock. */
export async function fetchAhead(tree: PackageTree, access: Access): Promise<void> {
  if (tree.replaces !== undefined) {
    return;
  }
  if (tree.kind === "python") {
    await (await import("../../sources/python/tree.ts")).fetchWheels(tree, access);
    return;
  }
  const [commit] = tree.kind === "node" ? tree.packages : [];
  if (commit !== undefined) {
    await (await import("../../sources/git/commit-files.ts")).commitFiles(commit, access);
  }
  const registry = new (await import("../../sources/npm/registry.ts")).Registry(access);
  const releases = tree.packages.filter((each) => each !== commit && !each.otherPlatform);
  for (const { name, version, integrity } of releases) {
    if (registry.cachedVersion(name, version) === undefined) {
      await registry.fetch(name, version, integrity);
    }
  }
}

/** Downloads into the cache, and runs nothing. */
export async function resolveTree(
  wanted: Wanted,
  access: Access,
  afresh: boolean,
): Promise<PackageTree> {
  const { hash: boundary, pins } = wanted;
  await assertFromAllowedSource(wanted.request);
  const key = lastKey(boundary, pins);
  const last = afresh ? undefined : readJsonCache<{ at: number; hash: string }>(key);
  const recent = last && Date.now() - last.at < KEPT_MS && shownTree(boundary, last.hash);
  if (recent) {
    await fetchAhead(recent, access);
  }
  return recent || keepShown(wanted, await askRegistry(wanted, access));
}
