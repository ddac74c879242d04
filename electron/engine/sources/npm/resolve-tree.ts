import npa from "npm-package-arg";
import { Refusal } from "../../../../shared/failure.ts";
import type { PackageTree, TreeStart } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import type { Access, Dependencies } from "../source.ts";
import { binsOf, defaultBin, interpreterOf } from "./bins.ts";
import { fetchDependencies } from "./dependencies.ts";
import { readJson, shrinkwrapOf } from "./needs.ts";
import { Registry } from "./registry.ts";
import { minimumAgeDays, readSettings } from "./settings.ts";
import { manifestTree, TreeSupplier } from "./tree-supplier.ts";

const MAX_PACKAGES = 3000;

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

async function layOut(
  root: SourceTree,
  registry: Registry,
  pins: PinnedDependency[] | undefined,
): Promise<{ tree: PackageTree; files: Dependencies["files"] }> {
  const supplier = new TreeSupplier(registry);
  const request = { profile: TREE_PROFILE, maxPackages: MAX_PACKAGES, pins };
  const { files, pins: placed } = await fetchDependencies(root, supplier, request);
  const tree = {
    packages: placed.map((pin) => ({ ...pin, ...supplier.factsOf(pin.name, pin.version) })),
    files: files.length,
    bytes: files.reduce((sum, { bytes }) => sum + bytes.length, 0),
    minimumAgeDays: registry.minimumAgeDays,
    heldBack: [],
  };
  return { tree, files };
}

async function startOf(
  { bin, runnerArguments }: Runner,
  names: string[],
  { packages }: PackageTree,
  files: Dependencies["files"],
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
  pins?: PinnedDependency[],
): Promise<PackageTree> {
  const wanted = runner.specs.map(parseSpec);
  const registry = datedRegistry(access);
  const root = manifestTree("The server", { dependencies: Object.fromEntries(wanted) });
  const { tree, files } = await layOut(root, registry, pins);
  const heldBack = await Promise.all(wanted.map((each) => registry.heldBack(...each)));
  const names = wanted.map(([name]) => name);
  return {
    ...tree,
    heldBack: heldBack.filter((each) => each !== undefined),
    start: await startOf(runner, names, tree, files, registry),
  };
}

/** What a package.json needs at run time, in the versions that the lockfile beside it chose. */
export async function resolveLocked(
  root: SourceTree,
  lockfile: string,
  access: Access,
  pins?: PinnedDependency[],
): Promise<PackageTree> {
  const locked = [...(await shrinkwrapOf(root, lockfile)), ...(pins ?? [])];
  return (await layOut(root, datedRegistry(access), locked.length > 0 ? locked : undefined)).tree;
}
