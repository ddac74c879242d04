import npa from "npm-package-arg";
import { Refusal } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import type { PackageTree, TreeStart } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import type { Access } from "../source.ts";
import { binsOf, defaultBin, interpreterOf } from "./bins.ts";
import { inBatches } from "./in-batches.ts";
import { layOut } from "./lay-out.ts";
import { byName, type Locked, lockedReleases } from "./lockfiles.ts";
import { readJson, runtimePinsOf } from "./needs.ts";
import { Registry } from "./registry.ts";
import { minimumAgeDays, readSettings } from "./settings.ts";
import { assertSmallEnough } from "./tree-limits.ts";
import { fetchPlaced } from "./tree-package.ts";
import { packageFiles } from "./unpack-tree.ts";

interface Runner {
  specs: string[];
  bin?: string;
  runnerArguments: number;
}

function notSealable(message: string): Refusal {
  return new Refusal("invalid-source", message, "Name a package that a registry has.");
}

function parseSpec(spec: string): [name: string, wanted: string] {
  try {
    const { name, registry, type, fetchSpec } = npa(spec);
    if (registry && name && type !== "alias") {
      return [name, fetchSpec || "*"];
    }
  } catch {
    // It is told below, like any other text that names no release.
  }
  throw notSealable("What it runs is not a package of a registry.");
}

/** Downloads every package, and holds only a few at a time. */
async function treeOf(
  manifest: JsonObject,
  pins: PinnedDependency[],
  registry: Registry,
  locked?: Locked,
): Promise<PackageTree> {
  const size = { files: 0, bytes: 0 };
  const packages = await inBatches(
    await layOut(manifest, pins, registry, locked),
    async (placed) => {
      const { described, tree } = await fetchPlaced(placed, registry);
      const files = tree ? await packageFiles(placed.path, placed.name, tree) : [];
      size.files += files.length;
      size.bytes += files.reduce((sum, { bytes }) => sum + bytes.length, 0);
      assertSmallEnough(size);
      return described;
    },
  );
  return { packages, ...size, minimumAgeDays: registry.minimumAgeDays, heldBack: [] };
}

async function startOf(
  { bin, runnerArguments }: Runner,
  names: string[],
  { packages }: PackageTree,
  registry: Registry,
): Promise<TreeStart> {
  for (const name of names) {
    const root = packages.find(({ path }) => path === `node_modules/${name}`);
    if (root === undefined || root.otherPlatform) {
      continue;
    }
    const { tree } = await registry.fetch(name, root.version, root.integrity);
    const bins = binsOf(name, await readJson(tree, "package.json"));
    const file = `${root.path}/${bin === undefined ? defaultBin(name, bins) : bins.get(bin)}`;
    const files = await packageFiles(root.path, name, tree);
    const found = files.find(({ path }) => path === file);
    if (found !== undefined) {
      return { interpreter: interpreterOf(file, found.bytes), file, runnerArguments };
    }
  }
  throw notSealable(`${names.join(", ")} has no program ${bin ?? "to start"} on this system.`);
}

function datedRegistry(access: Access): Registry {
  return new Registry(access, minimumAgeDays(readSettings()));
}

/** What a runner such as `npx` would install. `pins` choose among the versions that fit. */
export async function resolveRunner(
  runner: Runner,
  access: Access,
  pins: PinnedDependency[] = [],
): Promise<PackageTree> {
  const wanted = runner.specs.map(parseSpec);
  const registry = datedRegistry(access);
  const tree = await treeOf({ dependencies: Object.fromEntries(wanted) }, pins, registry);
  const heldBack = await Promise.all(wanted.map((each) => registry.heldBack(...each)));
  const names = wanted.map(([name]) => name);
  return {
    ...tree,
    heldBack: heldBack.filter((each) => each !== undefined),
    start: await startOf(runner, names, tree, registry),
  };
}

/** What a package.json needs at run time, in the versions that the lockfile beside it chose. */
export async function resolveLocked(
  root: SourceTree,
  lockfile: string | undefined,
  access: Access,
  pins: PinnedDependency[] = [],
): Promise<PackageTree> {
  const releases = lockfile === undefined ? [] : await lockedReleases(root, lockfile);
  const placed = releases || lockfile === undefined ? [] : await runtimePinsOf(root, lockfile);
  const locked = byName(releases ?? placed);
  // A project's lockfile chooses only what the package's own leaves open.
  const open = pins.filter(({ name }) => !locked.has(name));
  const manifest = await readJson(root, "package.json");
  return treeOf(manifest, [...open, ...placed], datedRegistry(access), locked);
}
