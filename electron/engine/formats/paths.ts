import { posix, win32 } from "node:path";

/** On any system, since a manifest is checked on one and run on another. */
export function isAbsolute(path: string): boolean {
  return win32.isAbsolute(path);
}

/** The path as a snapshot spells it. Undefined when it leads out of the package. */
export function packagePath(path: string): string | undefined {
  const normal = posix.normalize(path.replaceAll("\\", "/")).normalize("NFC");
  const leaves = isAbsolute(path) || normal.includes(":") || normal.split("/")[0] === "..";
  return leaves ? undefined : normal.replace(/\/$/, "");
}

/** `""`, `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const steps = path.split("/");
  return steps.map((_, depth) => steps.slice(0, depth).join("/"));
}

/** A path of the snapshot, as it is from the plugin's folder. */
export function pathInPlugin({ folder }: { folder: string }, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}
