import { existsSync, readdirSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { ifReachable } from "../../base/files/system-error.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { isCodePlace } from "../../formats/code-places.ts";
import { foldersAbove } from "../../formats/paths.ts";
import type { CopyIndex } from "./copy-index-schema.ts";

const PROMPT_FOLDERS = ["commands", "agents", "output-styles"];
const OTHER_FOLDERS = ["skills", "hooks", "bin", "monitors", "workflows", ".claude-plugin"];
const PYTHON_MODULE = /\.(?:py|pyw|pyd|so|pth)$/;
const NODE_MODULE = /\.(?:[cm]?[jt]s|node)$/;

/** Python loads it in place of its source, and writes it again whenever it is gone. */
export function isBytecode(path: string): boolean {
  return /(?:\/__pycache__|\.pyc)$/i.test(path);
}

/**
 * Tells whether the agent or an interpreter would load a file or folder that was not delivered.
 * Paths start at the plugin's folder, `root`.
 */
export function loadTest(root: string, index: CopyIndex): (path: string) => boolean {
  const delivered = index.files.map(foldName);
  const places = [...PROMPT_FOLDERS, ...index.promptPlaces].map((place) =>
    foldName(posix.join("/", place, "/")),
  );
  const importable = delivered.filter((path) => /\.(?:[cm]?[jt]s|json)$/.test(path));
  const nodeNames = new Set(
    importable.flatMap((path) => [path.replace(/\.\w+$/, ""), ...foldersAbove(path)]),
  );
  const pythonFolders = new Set(
    delivered.filter((path) => path.endsWith(".py")).flatMap(foldersAbove),
  );

  function agentLoads(path: string): boolean {
    const isPrompt = path.endsWith(".md") && places.some((place) => `/${path}`.startsWith(place));
    return isPrompt || isCodePlace(path) || posix.basename(path) === "skill.md";
  }

  /** Python looks beside a script first, and Node.js takes `x.js` or `x` before `x/` or `x.json`. */
  function interpreterLoads(path: string, folded: string): boolean {
    const folder = foldersAbove(folded).at(-1) ?? "";
    const isPython = PYTHON_MODULE.test(folded) || existsSync(join(root, path, "__init__.py"));
    const redirects = posix.basename(folded) === "package.json" && folder !== "";
    return (
      (isPython && pythonFolders.has(folder)) ||
      nodeNames.has(redirects ? folder : folded.replace(NODE_MODULE, ""))
    );
  }

  /** Only where the agent looks, since a plugin's own folders can be huge. */
  function inside(path: string, folded: string): string[] {
    const isSearched =
      OTHER_FOLDERS.includes(folded) || places.some((place) => `/${folded}/`.startsWith(place));
    const options = { recursive: isSearched, encoding: "utf8" } as const;
    const names = ifReachable(() => readdirSync(join(root, path), options)) ?? [];
    return names.map((name) => `${folded}/${foldName(name.replaceAll(sep, "/"))}`);
  }

  return (path: string): boolean => {
    const folded = foldName(path);
    return interpreterLoads(path, folded) || [folded, ...inside(path, folded)].some(agentLoads);
  };
}
