import { posix } from "node:path";
import { exports as exportsOf, imports as importsOf, type Package } from "resolve.exports";
import { type Refusal, refuseProblems } from "../../../../shared/failure.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { textOf } from "../../base/snapshot/text.ts";
import {
  PACKAGE_JSON,
  type PackageJson,
  parsePackageJson,
  SCRIPT_ENDINGS,
} from "../node-package.ts";

/** A snapshot or the disk, by `/`-separated path. */
export interface Files {
  isFile(path: string): boolean;
  textOf(path: string): string | undefined;
}

export function filesOf({ files }: Snapshot): Files {
  return {
    isFile: (path) => files.has(path),
    textOf(path: string): string | undefined {
      const file = files.get(path);
      return file && textOf(file.bytes);
    },
  };
}

export function packageJsonAt(files: Files, folder: string): PackageJson | undefined {
  return parsePackageJson(files.textOf(posix.join(folder, PACKAGE_JSON)));
}

/** As TypeScript and CommonJS read a path: the ending may be missing, or be that of the output. */
export function resolveFile(files: Files, path: string): string | undefined {
  const candidates = [
    path,
    path.replace(/\.([cm]?)js$/, ".$1ts"),
    ...[...SCRIPT_ENDINGS, ".json"].map((ending) => `${path}${ending}`),
    ...SCRIPT_ENDINGS.map((ending) => posix.join(path, `index${ending}`)),
  ];
  return candidates.find((candidate) => files.isFile(candidate));
}

/** The library throws where a map has no such entry. */
function firstTarget(lookUp: () => ReturnType<typeof importsOf>): string | undefined {
  try {
    return lookUp()?.[0];
  } catch {
    return undefined;
  }
}

/** What a package.json makes of an import that starts with `#`. */
export function aliasTarget({ name, imports }: PackageJson, alias: string): string | undefined {
  return firstTarget(() => importsOf({ name, imports } as Package, alias));
}

function noEntry(field: string | undefined, message: string, fix: string): Refusal {
  return refuseProblems("invalid-package", [{ file: PACKAGE_JSON, field, message, fix }]);
}

function exportedEntry({ name, exports }: PackageJson): string {
  if (name === undefined) {
    throw noEntry("name", "A package with exports needs a name.", "Give it one.");
  }
  const lookUp = (require: boolean): string | undefined =>
    firstTarget(() => exportsOf({ name, exports } as Package, ".", { require }));
  const target = lookUp(false) ?? lookUp(true);
  if (target === undefined) {
    throw noEntry("exports", "It exports nothing for the package itself.", 'Add a "." entry.');
  }
  return target;
}

/** The module of a package's folder: by `exports`, else by `main`, else its index. */
export function resolveEntry(files: Files, folder: string): string {
  const json = packageJsonAt(files, folder);
  if (json === undefined && files.isFile(posix.join(folder, PACKAGE_JSON))) {
    throw noEntry(undefined, "It is not valid JSON.", "Correct it.");
  }
  const field = json?.exports === undefined ? "main" : "exports";
  const target = json?.exports === undefined ? json?.main : exportedEntry(json);
  const inside = posix.normalize(target ?? "index");
  if (/^(?:\.\.(?:\/|$)|\/)|\\/.test(inside)) {
    throw noEntry(field, `${target} is outside the package.`, "Name a file of the package.");
  }
  const named = resolveFile(files, posix.join(folder, inside));
  const index = field === "main" ? resolveFile(files, posix.join(folder, "index")) : undefined;
  const entry = named ?? index;
  if (entry === undefined) {
    throw noEntry(
      target === undefined ? undefined : field,
      target === undefined ? "The package has no exports, main or index." : `${target} is missing.`,
      "Plugseal runs no build step, so the package must include the file that is loaded.",
    );
  }
  return entry;
}
