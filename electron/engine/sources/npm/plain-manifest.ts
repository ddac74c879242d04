import { isObject, type JsonObject } from "../../../../shared/json-object.ts";

/** The resolver wants addresses, and fetches nothing from them. */
export const NO_REGISTRY = "https://registry.invalid";

/** The resolver takes two packages with one address for the same. */
export function addressOf(name: string, version: string): string {
  return `${NO_REGISTRY}/${name}/-/${encodeURIComponent(version)}.tgz`;
}

const NEEDS = ["dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"];
const READ = new Set([
  ...NEEDS,
  "bundleDependencies",
  "bundledDependencies",
  "_hasShrinkwrap",
  "version",
  "deprecated",
  "dist",
  "os",
  "cpu",
]);

export function needsIn(manifest: JsonObject): JsonObject {
  const fields = NEEDS.filter((field) => isObject(manifest[field]));
  return Object.fromEntries(fields.map((field) => [field, manifest[field]]));
}

export function bundledIn(manifest: JsonObject): string[] {
  const listed = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const names = listed === true ? manifest.dependencies : listed;
  return Array.isArray(names) ? names.map(String) : Object.keys(isObject(names) ? names : {});
}

/** Without `os`, `cpu` and `engines`, so that a whole team resolves one tree. */
export function plainManifest(name: string, version: string, manifest: JsonObject): JsonObject {
  return { name, version, ...needsIn(manifest), bundleDependencies: bundledIn(manifest) };
}

export function plainPackument(name: string, packument: JsonObject): JsonObject {
  const published = Object.entries(isObject(packument.versions) ? packument.versions : {});
  const versions = published.flatMap(([version, manifest]) => {
    if (!isObject(manifest)) {
      return [];
    }
    const { deprecated, _hasShrinkwrap } = manifest;
    const facts = { deprecated, _hasShrinkwrap, dist: { tarball: addressOf(name, version) } };
    return [[version, { ...plainManifest(name, version, manifest), ...facts }]];
  });
  const { time, "dist-tags": tags } = packument;
  return { name, time, "dist-tags": tags, versions: Object.fromEntries(versions) };
}

/** A full packument is mostly prose, and a tree holds hundreds at once. */
export function withoutProse({ name, time, versions, "dist-tags": tags }: JsonObject): JsonObject {
  const kept = Object.entries(isObject(versions) ? versions : {}).map(([key, manifest]) => {
    const fields = Object.entries(isObject(manifest) ? manifest : {});
    return [key, Object.fromEntries(fields.filter(([field]) => READ.has(field)))];
  });
  return { name, time, "dist-tags": tags, versions: Object.fromEntries(kept) };
}
