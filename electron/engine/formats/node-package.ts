import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifReachable } from "../base/files/system-error.ts";
import { MIB } from "../base/snapshot/profile.ts";
import { textOf } from "../base/snapshot/text.ts";
import { pluginId } from "./id.ts";

export const PACKAGE_JSON = "package.json";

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

/** The fields that Plugseal reads. One of the wrong type counts as absent. */
export interface PackageJson {
  name?: string;
  version?: string;
  description?: string;
  main?: string;
  exports?: unknown;
  imports?: unknown;
  keywords: unknown[];
  scripts: string[];
  /** The names of all that it may import when it runs. */
  needs: string[];
  devDependencies: string[];
}

function textIn(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function keysOf(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.keys(value) : [];
}

function parseJson(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for what is not JSON. */
export function parsePackageJson(text: string | undefined): PackageJson | undefined {
  const json = parseJson(text ?? "");
  if (json === undefined) {
    return undefined;
  }
  const needs = [json.dependencies, json.optionalDependencies, json.peerDependencies];
  return {
    name: textIn(json.name),
    version: textIn(json.version),
    description: textIn(json.description),
    main: textIn(json.main),
    exports: json.exports ?? undefined,
    imports: json.imports ?? undefined,
    keywords: Array.isArray(json.keywords) ? json.keywords : [],
    scripts: keysOf(json.scripts),
    needs: [...new Set(needs.flatMap(keysOf))],
    devDependencies: keysOf(json.devDependencies),
  };
}

/** Undefined where a folder has none that can be read. Reading the package then says why. */
export function packageJsonIn(folder: string): PackageJson | undefined {
  const path = join(folder, PACKAGE_JSON);
  return ifReachable(() => {
    const stats = lstatSync(path);
    const isReadable = stats.isFile() && stats.size <= MIB;
    return isReadable ? parsePackageJson(textOf(readFileSync(path))) : undefined;
  });
}
