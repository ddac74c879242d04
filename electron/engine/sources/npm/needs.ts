import npa from "npm-package-arg";
import { Refusal } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { isPackageName } from "./registry.ts";

const MAX_BYTES = 8 * MIB;

/** One line of a package.json's dependencies. */
export interface Need {
  /** What it is imported as. It differs from `name` only for an alias. */
  folder: string;
  name: string;
  wanted: string;
  optional: boolean;
}

export function invalid(message: string): Refusal {
  return new Refusal("invalid-package", message, "Ask its author to correct it.");
}

export function objectAt(parent: unknown, key: string): JsonObject {
  const value = isObject(parent) ? parent[key] : undefined;
  return isObject(value) ? value : {};
}

export async function readText(tree: SourceTree, name: string): Promise<string | undefined> {
  const file = [...tree.entries("")].find((entry) => entry.name === name && entry.type === "file");
  if (file === undefined) {
    return undefined;
  }
  if (file.size > MAX_BYTES) {
    throw invalid(`The ${name} of ${tree.name} is too large to read.`);
  }
  const [bytes] = await tree.read([file]);
  return new TextDecoder().decode(bytes);
}

/** Empty when the package has no such file. */
export async function readJson(tree: SourceTree, name: string): Promise<JsonObject> {
  const text = (await readText(tree, name)) ?? "{}";
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw invalid(`The ${name} of ${tree.name} is not valid JSON.`);
  }
}

export function fromRegistry(
  folder: string,
  spec: unknown,
): Pick<Need, "name" | "wanted"> | undefined {
  try {
    const parsed = npa.resolve(folder, (spec as string) || "*");
    const { name, registry, fetchSpec } =
      parsed.type === "alias" ? (parsed as npa.AliasResult).subSpec : parsed;
    return registry && name && fetchSpec ? { name, wanted: fetchSpec } : undefined;
  } catch {
    return undefined;
  }
}

/** Dependencies, optional ones and required peers, in a fixed order, less those `isSupplied`. */
export function needsOf(
  owner: string,
  manifest: JsonObject,
  isSupplied: (folder: string) => boolean,
): Need[] {
  const peers = Object.entries(objectAt(manifest, "peerDependencies")).filter(
    ([name]) => objectAt(manifest.peerDependenciesMeta, name).optional !== true,
  );
  const optionals = objectAt(manifest, "optionalDependencies");
  const specs = {
    ...Object.fromEntries(peers),
    ...objectAt(manifest, "dependencies"),
    ...optionals,
  };
  const folders = Object.keys(specs).filter((folder) => !isSupplied(folder));
  return folders.sort(compareText).flatMap((folder) => {
    const optional = Object.hasOwn(optionals, folder);
    const release = isPackageName(folder) ? fromRegistry(folder, specs[folder]) : undefined;
    if (release === undefined && !optional) {
      throw new Refusal(
        "invalid-source",
        `${owner} needs ${folder} from a repository, a URL or a path, and dependencies are fetched only from a registry.`,
        "Ask its author to depend on a published version, or to bundle it.",
      );
    }
    return release === undefined ? [] : [{ folder, ...release, optional }];
  });
}

/** The versions that a lockfile of npm 7 or later chose. Its addresses are not used. */
function pinsIn(packages: JsonObject): PinnedDependency[] {
  return Object.keys(packages).flatMap((path) => {
    const {
      name = path.split("node_modules/").at(-1),
      version,
      integrity,
    } = objectAt(packages, path);
    const isPin =
      typeof name === "string" && typeof version === "string" && typeof integrity === "string";
    return isPin ? [{ path, name, version, integrity }] : [];
  });
}

export async function shrinkwrapOf(tree: SourceTree): Promise<PinnedDependency[]> {
  return pinsIn(objectAt(await readJson(tree, "npm-shrinkwrap.json"), "packages"));
}

/** Without those that only development needs. */
export async function runtimePinsOf(tree: SourceTree, file: string): Promise<PinnedDependency[]> {
  const packages = objectAt(await readJson(tree, file), "packages");
  return pinsIn(packages).filter(({ path }) => objectAt(packages, path).dev !== true);
}

/** The folders of the packages in a tree's own node_modules. */
export function shippedFolders(tree: SourceTree): string[] {
  const foldersIn = (path: string): string[] =>
    [...tree.entries(path)]
      .filter(({ type, name }) => type === "folder" && !name.startsWith("."))
      .map((entry) => entry.path);
  if (!foldersIn("").includes("node_modules")) {
    return [];
  }
  return foldersIn("node_modules").flatMap((path) =>
    path.startsWith("node_modules/@") ? foldersIn(path) : [path],
  );
}
