import { pluginId } from "../id.ts";

export const PACKAGE_JSON = "package.json";

/** A snapshot keeps what its module may import here, laid out as Node looks for it. */
export const DEPENDENCIES = "node_modules";

export const SDK = "@codeworksh/plugin";

/** In the order in which a path without one is tried. */
export const SCRIPT_ENDINGS: string[] = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];

export function isScript(path: string): boolean {
  return SCRIPT_ENDINGS.some((ending) => path.endsWith(ending));
}

/** An index file is known by its folder. */
export function idOfScript(fileName: string, folderName: string): string {
  const stem = fileName.replace(/\.[^.]+$/, "");
  return pluginId(stem === "index" ? folderName : stem);
}
