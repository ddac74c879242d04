import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import { ifJson } from "../base/config/if-json.ts";
import { childPath } from "../base/snapshot/tree.ts";
import type { Package } from "./package.ts";

/** The dependencies of the package.json in a folder of the snapshot. */
export interface LockfileRequest {
  folder: string;
  /** Absent where Bun would choose the versions itself. */
  file?: string;
  usesBun: boolean;
}

const LOCKFILES = ["npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"];

function hasEntries(value: unknown): boolean {
  return isObject(value) && Object.keys(value).length > 0;
}

function obstacleIn(manifest: JsonObject, usesBun: boolean): string | undefined {
  const patches = [manifest, manifest.pnpm].map((it) => isObject(it) && it.patchedDependencies);
  if (patches.some(hasEntries)) {
    return "It patches its dependencies.";
  }
  const installs = /\bbun (?:install|i|ci)\b/.test(JSON.stringify(manifest.scripts ?? ""));
  return usesBun && installs && process.platform === "win32"
    ? "On Windows, Plugseal cannot keep its script from running bun install."
    : undefined;
}

/** What a plugin's own code needs under `program`, or why that cannot be sealed. */
export function lockfileRequestOf(
  { snapshot, extension }: Package,
  program: string,
): LockfileRequest | string | undefined {
  const usesBun = program === "bun";
  const folder = extension.tree?.folder ?? "";
  const bytesOf = (name: string): Uint8Array | undefined =>
    snapshot.files.get(childPath(folder, name))?.bytes;
  const bytes = usesBun || program === "node" ? bytesOf("package.json") : undefined;
  // A bundle brings its packages, and they are sealed with it.
  if (!bytes || [...snapshot.files.keys()].some((path) => path.startsWith("node_modules/"))) {
    return undefined;
  }
  const parsed = ifJson(new TextDecoder().decode(bytes));
  const manifest = isObject(parsed) ? parsed : {};
  const file = (usesBun ? ["bun.lock", ...LOCKFILES] : [...LOCKFILES, "bun.lock"]).find(bytesOf);
  if (file === undefined && !(usesBun && hasEntries(manifest.dependencies))) {
    return undefined;
  }
  if (file === undefined && bytesOf("bun.lockb")) {
    return "Its bun.lockb is binary. Its author can replace that with a bun.lock.";
  }
  return obstacleIn(manifest, usesBun) ?? { folder, file, usesBun };
}
