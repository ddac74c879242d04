import { posix } from "node:path";
import { foldName } from "../../base/snapshot/portable-name.ts";

/** The files of the package that a text names, by a path from any of the folders. */
export type FileFinder = (text: string, folders: string[], isCode: boolean) => string[];

// Longer than any path that a package may have.
const MAX_NAME = 1024;
// It is repeated for each name that is imported from it.
const MAX_MODULE = 128;
// Enough for a variable or two before the path, as in `$HOME/$PLUGIN/run.sh`.
const MAX_SKIPPED = 8;

const WORD = /[\p{L}\p{M}\p{N}_@+./\\-]{1,1024}/gu;
const PLAIN_PATH = /^[\p{L}\p{M}\p{N}_@+./-]+$/u;
const FROM_ROOT = /^(?:\.|\w*_root)?\/[^/]+$/;
const ENCLOSED = [/"([^"\n]+)"/g, /'([^'\n]+)'/g, /`([^`\n]+)`/g, /\(<?([^()<>\n]+)>?\)/g];
const PYTHON_IMPORT =
  /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([\w\s,]*)|([\w., \t]*))/gm;
const MODULE_ENDINGS = [".js", ".cjs", ".mjs", ".ts", ".json", "/index.js", "/index.ts"];

function modulePath(dotted: string): string {
  return dotted.slice(0, MAX_MODULE).split(".").filter(Boolean).join("/");
}

function* pythonModules(text: string): Generator<string> {
  for (const [, from = "", enclosed, plain = ""] of text.matchAll(PYTHON_IMPORT)) {
    const parent = modulePath(from);
    const names = [...new Set((enclosed ?? plain).match(/[\w.]+/g))].map(modulePath);
    const paths = parent === "" ? names : [parent, ...names.map((name) => `${parent}/${name}`)];
    for (const path of paths) {
      yield* [`${path}.py`, `${path}/__init__.py`];
    }
  }
}

function* namesIn(text: string, isCode: boolean, hasOddPaths: boolean): Generator<string> {
  for (const word of new Set(text.match(WORD))) {
    // A sentence may end with the name.
    yield word.endsWith(".") ? word.slice(0, -1) : word;
    if (isCode && /^\.\.?\//.test(word)) {
      yield* MODULE_ENDINGS.map((ending) => word + ending);
    }
  }
  if (isCode) {
    yield* pythonModules(text);
  }
  for (const pattern of hasOddPaths ? ENCLOSED : []) {
    for (const [, name = ""] of text.matchAll(pattern)) {
      yield name.replaceAll("%20", " ");
    }
  }
}

/** Letter case is ignored, as the file systems of macOS and Windows ignore it. */
export function fileFinder(paths: string[]): FileFinder {
  const byFolded = new Map(paths.map((path) => [foldName(path), path]));
  const baseNames = new Set([...byFolded.keys()].map((path) => posix.basename(path)));
  const hasOddPaths = paths.some((path) => !PLAIN_PATH.test(path));

  function resolve(name: string, folders: string[], isCode: boolean): string | undefined {
    const steps = name.split("/");
    for (let skipped = 0; skipped < Math.min(steps.length, MAX_SKIPPED); skipped += 1) {
      const rest = steps.slice(skipped).join("/");
      // In prose, README.md or ~/.claude/CLAUDE.md is the user's, unless one lies near the text.
      const isLoose = !isCode && !rest.includes("/") && !FROM_ROOT.test(name);
      for (const folder of isLoose && folders.length > 1 ? folders.slice(0, -1) : folders) {
        const path = byFolded.get(posix.join(folder, rest));
        if (path !== undefined) {
          return path;
        }
      }
    }
    return undefined;
  }

  return (text: string, folders: string[], isCode: boolean): string[] => {
    const names = new Set<string>();
    for (const written of namesIn(text, isCode, hasOddPaths)) {
      const start = Math.max(written.lastIndexOf("/"), written.lastIndexOf("\\")) + 1;
      if (written.length <= MAX_NAME && baseNames.has(foldName(written.slice(start)))) {
        names.add(foldName(written).replaceAll("\\", "/"));
      }
    }
    const folded = [...new Set(folders)].map(foldName);
    return [...new Set([...names].flatMap((name) => resolve(name, folded, isCode) ?? []))];
  };
}

/** The folders that hold a file, from its own to the package's. */
export function foldersOf(path: string): string[] {
  const steps = path.split("/");
  return steps.map((_, up) => steps.slice(0, -1 - up).join("/") || ".");
}
