import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import type { PackageTree, TreePackage } from "../../../../shared/packages.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { commitFiles } from "../git/commit-files.ts";
import { snapshotTree } from "../snapshot-tree.ts";
import type { Access } from "../source.ts";
import { binsOf, defaultBin, interpreterOf } from "./bins.ts";
import { readJson } from "./needs.ts";
import { resolveLocked } from "./resolve-tree.ts";
import { unpackTree } from "./unpack-tree.ts";

/** npm runs these for a package from git, which often has no built code until then. */
const BUILD_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

function notSealable(message: string): Refusal {
  return new Refusal("invalid-source", message, "Name a package that a registry has.");
}

/** A commit that runs as it is, with its dependencies. It runs nothing. */
export async function resolveCommit(
  commit: TreePackage,
  { bin, runnerArguments }: { bin?: string; runnerArguments: number },
  access: Access,
  pins?: PinnedDependency[],
): Promise<PackageTree> {
  const source = await commitFiles(commit, access);
  const root = snapshotTree(commit.name, source);
  const manifest = await readJson(root, "package.json");
  const script = BUILD_SCRIPTS.find((name) => isObject(manifest.scripts) && manifest.scripts[name]);
  if (script !== undefined) {
    throw notSealable(`It has to run its ${script} script, and does so with the server's access.`);
  }
  const name = String(manifest.name);
  const bins = binsOf(name, manifest);
  const program = source.files.get((bin ? bins.get(bin) : defaultBin(name, bins)) ?? "");
  if (program === undefined) {
    throw notSealable(`The commit has no program ${bin ?? "to start"}.`);
  }
  const lockfile = source.files.has("npm-shrinkwrap.json") ? "npm-shrinkwrap" : "package-lock";
  const locked = pins?.filter(({ path }) => path !== commit.path);
  const tree = await resolveLocked(root, `${lockfile}.json`, access, locked);
  const { path: file, bytes } = program;
  return {
    ...tree,
    kind: "node",
    packages: [commit, ...tree.packages],
    files: tree.files + source.files.size,
    bytes: [...source.files.values()].reduce((sum, each) => sum + each.bytes.length, tree.bytes),
    start: { interpreter: interpreterOf(file, bytes), file, runnerArguments },
  };
}

export async function* unpackCommit(
  { packages: [commit, ...dependencies], start }: PackageTree,
  access: Access,
): AsyncGenerator<UnhashedFile> {
  for (const file of commit ? (await commitFiles(commit, access)).files.values() : []) {
    yield { ...file, executable: file.executable || file.path === start?.file };
  }
  yield* unpackTree(dependencies, access);
}
