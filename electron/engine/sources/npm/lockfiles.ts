import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import semver from "semver";
import { parse as parseYaml } from "yaml";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { invalid, objectAt, readText } from "./needs.ts";

/** A release that a lockfile names, at whichever place. Yarn 2 and later keep no hash of its tarball. */
export interface LockedRelease {
  name: string;
  version: string;
  integrity?: string;
}

/** The hash of each locked version, by name. */
export type Locked = Map<string, Map<string, string | undefined>>;

/** `name@version`, or `/name/version` as pnpm once wrote, and then perhaps its peers. */
const RELEASE = /^\/?((?:@[^@/]+\/)?[^@/]+)[@/](?:npm:)?([^_(:]+)/;
/** `name@range` or `alias@npm:name@range`, the first of those that head an entry. */
const YARN_NAME = /^"?(?:@?[^@]+@npm:(?=@?[^@,"]+@))?(@?[^@]+)@/;

/** Nothing for a folder, a URL or a repository, which the resolver refuses if it is needed. */
function releaseOf(text: unknown, integrity: unknown): LockedRelease[] {
  const [, name, version = ""] = RELEASE.exec(String(text)) ?? [];
  const hash = typeof integrity === "string" && integrity !== "" && { integrity };
  return name && semver.valid(version) ? [{ name, version, ...hash }] : [];
}

function document(value: unknown, hasFaults: boolean = false): JsonObject {
  if (hasFaults || !isObject(value) || value.lockfileVersion === undefined) {
    throw new SyntaxError("It is not a lockfile.");
  }
  return value;
}

function ofBun(text: string): LockedRelease[] {
  const faults: ParseError[] = [];
  const value = parseJsonc(text, faults, { allowTrailingComma: true });
  const entries = Object.values(objectAt(document(value, faults.length > 0), "packages"));
  return entries.flatMap((entry) => (Array.isArray(entry) ? releaseOf(entry[0], entry[3]) : []));
}

function ofPnpm(text: string): LockedRelease[] {
  // A first document, where there are two, locks pnpm itself.
  const last = text.split(/^---\s*?$/m).at(-1) ?? "";
  const lock = document(parseYaml(last, { uniqueKeys: false, logLevel: "error" }));
  return Object.entries(objectAt(lock, "packages")).flatMap(([key, entry]) =>
    releaseOf(key, objectAt(entry, "resolution").integrity),
  );
}

/** Yarn 1 has a syntax of its own, and later ones YAML. Both put each field on a line. */
function ofYarn(text: string): LockedRelease[] {
  if (/^(?:<{7}|>{7})/m.test(text) || !/^(?:# yarn lockfile|__metadata:)/m.test(text)) {
    throw new SyntaxError("It is not a lockfile.");
  }
  return text.split(/\n(?=[^\s#])/).flatMap((entry) => {
    const field = (key: string): string | undefined =>
      new RegExp(`^(?: {2}|\\t)${key}:? "?([^"\\n]+)`, "m").exec(entry)?.[1]?.trim();
    const name = YARN_NAME.exec(entry)?.[1];
    return name ? releaseOf(`${name}@${field("version")}`, field("integrity")) : [];
  });
}

const READERS = new Map([
  ["bun.lock", ofBun],
  ["pnpm-lock.yaml", ofPnpm],
  ["yarn.lock", ofYarn],
]);

/** Undefined for npm's own lockfiles. The addresses in a lockfile are not used. */
export async function lockedReleases(
  tree: SourceTree,
  file: string,
): Promise<LockedRelease[] | undefined> {
  const read = READERS.get(file);
  const text = read && (await readText(tree, file));
  try {
    return read?.(text?.replace(/\r\n?/g, "\n") ?? "");
  } catch {
    throw invalid(
      `The ${file} of ${tree.name} is empty, has a merge conflict, or is otherwise malformed.`,
    );
  }
}

export function byName(releases: LockedRelease[]): Locked {
  const locked: Locked = new Map();
  for (const { name, version, integrity } of releases.filter((it) => semver.valid(it.version))) {
    locked.set(name, (locked.get(name) ?? new Map()).set(version, integrity));
  }
  return locked;
}
