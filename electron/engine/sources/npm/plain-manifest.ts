import semver from "semver";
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

/** npm's own, or else those of Yarn and pnpm that replace a package wherever others need it. */
export function overridesIn({ overrides, resolutions, pnpm, dependencies }: JsonObject): unknown {
  const others = [resolutions, isObject(pnpm) && pnpm.overrides].filter(isObject);
  const everywhere = others
    .flatMap((each) => Object.entries(each))
    .map(([key, spec]) => [key.replace(/^\*\*\//, ""), spec] as const)
    .filter(([name, spec]) => /^(?:@[\w.-]+\/)?[\w.-]+$/.test(name) && typeof spec === "string")
    // npm refuses to override what the manifest itself asks for.
    .filter(([name]) => !(isObject(dependencies) && Object.hasOwn(dependencies, name)));
  return overrides ?? Object.fromEntries(everywhere);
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

/** A tag such as `latest` still means what it meant when it was locked. */
function lockedTags(tags: JsonObject, locked: string[]): JsonObject {
  const [highest] = locked.toSorted(semver.rcompare);
  const meant = (version: unknown): unknown =>
    locked.includes(String(version)) ? version : highest;
  return Object.fromEntries(Object.entries(tags).map(([tag, version]) => [tag, meant(version)]));
}

/** npm takes a deprecated release only where no other fits, which makes it prefer the `locked`. */
export function plainPackument(
  name: string,
  packument: JsonObject,
  locked?: Map<string, unknown>,
): JsonObject {
  const published = Object.entries(isObject(packument.versions) ? packument.versions : {});
  const versions = published.flatMap(([version, manifest]) => {
    if (!isObject(manifest)) {
      return [];
    }
    const { _hasShrinkwrap } = manifest;
    const deprecated = locked ? !locked.has(version) : manifest.deprecated;
    const facts = { deprecated, _hasShrinkwrap, dist: { tarball: addressOf(name, version) } };
    return [[version, { ...plainManifest(name, version, manifest), ...facts }]];
  });
  const { time, "dist-tags": given } = packument;
  const tags = locked && isObject(given) ? lockedTags(given, [...locked.keys()]) : given;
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
