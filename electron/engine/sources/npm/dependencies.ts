import semver from "semver";
import { Refusal } from "../../../../shared/failure.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { byteSize, count } from "../../../../shared/wording.ts";
import { DEFAULT_PROFILE, type Profile } from "../../base/snapshot/profile.ts";
import { byPath } from "../../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import { childPath, type SourceTree, subtree } from "../../base/snapshot/tree.ts";
import type { Dependencies, DependencyRequest } from "../source.ts";
import { type Need, needsOf, readJson, shippedFolders, shrinkwrapOf } from "./needs.ts";
import type { NpmPackage, Registry } from "./registry.ts";
import { tooMuch } from "./tree-limits.ts";

const MAX_PACKAGES = 500;
const MAX_NESTING = 6;
const AT_ONCE = 6;

/** A package at its place in the layout. The root's `path` is `""`. */
interface Placed {
  path: string;
  tree: SourceTree;
  /** Its own path and those of the packages that it is nested in, nearest first. */
  scopes: string[];
  /** From the nearest shrinkwrap of whatever needed it. */
  preferred: PinnedDependency[];
}

interface Layout {
  registry: Registry;
  profile: Profile;
  skip: readonly string[];
  /** From a lockfile. */
  locked: PinnedDependency[] | undefined;
  /** By path. A package that came inside another's tarball has no pin of its own. */
  placed: Map<string, PinnedDependency | undefined>;
  result: Dependencies;
  bytes: number;
  isOffline: boolean;
}

function pathIn(scope: string, folder: string): string {
  return childPath(scope, `node_modules/${folder}`);
}

/** Any version may be what a tag once meant. */
function fits({ name, version }: PinnedDependency, need: Need): boolean {
  const range = semver.validRange(need.wanted, { loose: true });
  const isAny = range === null || range === "*";
  return name === need.name && (isAny || semver.satisfies(version, range));
}

/** A pin only chooses among the versions that a package asks for, and never adds a package. */
function pinFor(
  pins: PinnedDependency[],
  { scopes }: Placed,
  need: Need,
): PinnedDependency | undefined {
  const fitting = pins.filter((pin) => fits(pin, need));
  const visible = scopes.flatMap((scope) =>
    fitting.filter(({ path }) => path === pathIn(scope, need.folder)),
  );
  return visible[0] ?? fitting[0];
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Refusal && codes.includes(error.code);
}

/** An optional package for one platform is left out, so that every machine gets the same bytes. */
async function fetchNewest({ registry }: Layout, need: Need): Promise<NpmPackage | undefined> {
  const release = need.optional ? await registry.release(need.name, need.wanted) : undefined;
  return release?.os || release?.cpu ? undefined : registry.fetch(need.name, need.wanted);
}

async function fetchUnpinned(layout: Layout, need: Need): Promise<NpmPackage | undefined> {
  const { registry } = layout;
  const cached = registry.cachedVersion(need.name, need.wanted);
  if (layout.isOffline && cached !== undefined) {
    return registry.fetch(need.name, cached);
  }
  try {
    return await fetchNewest(layout, need);
  } catch (error) {
    if (need.optional && hasCode(error, "not-found")) {
      return undefined;
    }
    if (cached === undefined || !hasCode(error, "offline", "timeout")) {
      throw error;
    }
    layout.isOffline = true;
    return registry.fetch(need.name, cached);
  }
}

async function fetchNeed(
  layout: Layout,
  owner: Placed,
  need: Need,
): Promise<NpmPackage | undefined> {
  const { registry, locked } = layout;
  const lockedPin = locked && pinFor(locked, owner, need);
  if (locked !== undefined && lockedPin === undefined && need.optional) {
    return undefined;
  }
  const pin = lockedPin ?? pinFor(owner.preferred, owner, need);
  if (pin === undefined || (need.optional && lockedPin === undefined)) {
    return fetchUnpinned(layout, { ...need, wanted: pin?.version ?? need.wanted });
  }
  return registry.fetch(pin.name, pin.version, pin.integrity);
}

/** Reads a package under the same rules for names and links as any other. */
async function addFiles(layout: Layout, path: string, tree: SourceTree): Promise<void> {
  const { profile, result } = layout;
  if (layout.placed.size > MAX_PACKAGES) {
    throw tooMuch(count(MAX_PACKAGES, "package"));
  }
  // The snapshot that these become part of leaves the litter out, and lists it.
  const { files, leftOut } = await takeSnapshot(tree, { ...profile, keepsLitter: true });
  for (const { bytes, executable, ...file } of files.values()) {
    result.files.push({ path: `${path}/${file.path}`, bytes, executable });
    layout.bytes += bytes.length;
  }
  const passedOver = leftOut.filter((entry) => entry.path !== "node_modules");
  result.leftOut.push(...passedOver.map((entry) => ({ ...entry, path: `${path}/${entry.path}` })));
  if (result.files.length > profile.files) {
    throw tooMuch(count(profile.files, "file"));
  }
  if (layout.bytes > profile.totalBytes) {
    throw tooMuch(byteSize(profile.totalBytes));
  }
}

/** `bundleDependencies` come whole, with all that they need, inside their owner's tarball. */
async function addShipped(layout: Layout, base: string, tree: SourceTree): Promise<void> {
  for (const folder of shippedFolders(tree)) {
    const path = childPath(base, folder);
    if (!layout.skip.some((name) => folder === pathIn("", name))) {
      layout.placed.set(path, undefined);
      await addFiles(layout, path, subtree(tree, folder));
      await addShipped(layout, path, subtree(tree, folder));
    }
  }
}

/** The path at which Node would find a package from inside another. */
function nearest({ placed }: Layout, { scopes }: Placed, folder: string): string | undefined {
  return scopes.map((scope) => pathIn(scope, folder)).find((path) => placed.has(path));
}

function isMet(layout: Layout, owner: Placed, need: Need): boolean {
  const path = nearest(layout, owner, need.folder);
  const pin = path === undefined ? undefined : layout.placed.get(path);
  return pin !== undefined && fits(pin, need);
}

/** At the top, unless another version is in the way. */
async function place(
  layout: Layout,
  owner: Placed,
  { folder }: Need,
  fetched: NpmPackage,
): Promise<Placed> {
  const { name, version, integrity, tree } = fetched;
  const above = nearest(layout, owner, folder) === undefined ? [""] : owner.scopes;
  if (above.length > MAX_NESTING) {
    throw tooMuch(`${MAX_NESTING} levels of node_modules`);
  }
  const path = pathIn(above[0] ?? "", folder);
  const pin = { path, name, version, integrity };
  layout.placed.set(path, pin);
  layout.result.pins.push(pin);
  await addFiles(layout, path, tree);
  return { path, tree, scopes: [path, ...above], preferred: owner.preferred };
}

/** Places what one package needs, and returns the packages that are new. */
async function placeNeeds(layout: Layout, placed: Placed): Promise<Placed[]> {
  const { path, tree } = placed;
  const manifest = await readJson(tree, "package.json");
  const owner = { ...placed, preferred: [...(await shrinkwrapOf(tree)), ...placed.preferred] };
  if (manifest.bundleDependencies || manifest.bundledDependencies) {
    await addShipped(layout, path, tree);
  }
  const isSupplied = (folder: string): boolean =>
    layout.skip.includes(folder) || layout.placed.has(pathIn(path, folder));
  const needs = needsOf(tree.name, manifest, isSupplied).filter(
    (need) => !isMet(layout, owner, need),
  );
  const added: Placed[] = [];
  for (let start = 0; start < needs.length; start += AT_ONCE) {
    const batch = needs.slice(start, start + AT_ONCE);
    const packages = await Promise.all(batch.map((need) => fetchNeed(layout, owner, need)));
    for (const [index, need] of batch.entries()) {
      const fetched = packages[index];
      if (fetched !== undefined) {
        added.push(await place(layout, owner, need, fetched));
      }
    }
  }
  return added;
}

/** Breadth first and by name, so that the same versions always give the same layout. */
export async function fetchDependencies(
  tree: SourceTree,
  registry: Registry,
  { skip = [], profile = DEFAULT_PROFILE, pins }: DependencyRequest & { pins?: PinnedDependency[] },
): Promise<Dependencies> {
  const result: Dependencies = { files: [], leftOut: [], pins: [] };
  const layout: Layout = {
    registry,
    profile,
    skip,
    locked: pins,
    placed: new Map(),
    result,
    bytes: 0,
    isOffline: false,
  };
  const queue: Placed[] = [{ path: "", tree, scopes: [""], preferred: [] }];
  for (const placed of queue) {
    queue.push(...(await placeNeeds(layout, placed)));
  }
  result.pins.sort(byPath);
  return result;
}
