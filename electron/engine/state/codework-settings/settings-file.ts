import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Problem, refuseProblems } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { invalidConfig } from "../../base/config/invalid.ts";
import { jsonValue, parseJsonc } from "../../base/config/json-tree.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { requireText } from "../../base/snapshot/text.ts";
import type { Workspace } from "../../base/workspace.ts";

export const SETTINGS_FOLDER = ".codework";
export const SETTINGS_NAMES = ["settings.jsonc", "settings.json"] as const;

export type Options = Record<string, unknown>;

/** It has exactly one of `plugin` and `package`. */
export interface ConfigEntry {
  plugin?: string;
  package?: string;
  enabled?: boolean;
  options?: Options;
}

export type Entry = string | ConfigEntry;

export type Scope = "personal" | "project";

export interface SettingsFile {
  path: string;
  scope: Scope;
}

export function homeFolder(): string {
  return ifPresent(() => realpathSync.native(homedir())) ?? homedir();
}

function settingsIn(folder: string): string | undefined {
  const paths = SETTINGS_NAMES.map((name) => join(folder, SETTINGS_FOLDER, name));
  return existsSync(join(folder, SETTINGS_FOLDER)) ? paths.find(existsSync) : undefined;
}

function nearestSettings(folder: string, home: string): string | undefined {
  const found = folder === home ? undefined : settingsIn(folder);
  return found ?? (dirname(folder) === folder ? undefined : nearestSettings(dirname(folder), home));
}

/** Those that exist, the user's first. */
export function settingsFiles(workspace: Workspace): SettingsFile[] {
  const home = homeFolder();
  const personal = settingsIn(home);
  const project = workspace.personal ? undefined : nearestSettings(workspace.root, home);
  return [
    ...(personal === undefined ? [] : [{ path: personal, scope: "personal" } as const]),
    ...(project === undefined ? [] : [{ path: project, scope: "project" } as const]),
  ];
}

export function scopeOf({ personal }: Workspace): Scope {
  return personal ? "personal" : "project";
}

export function readSettingsText(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MIB) {
    throw invalidConfig(path, "It is not a regular file of at most 1 MiB.", "Replace it with one.");
  }
  return requireText({ path, bytes: readFileSync(path) });
}

function isName(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "" && !value.includes("\0");
}

function faultOf(entry: unknown): string | undefined {
  if (!isObject(entry)) {
    return isName(entry) ? undefined : "It is neither a module's name nor an object.";
  }
  const { plugin, package: module, enabled = true, options = {}, ...others } = entry;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    return `It has the unknown key ${JSON.stringify(unknown)}.`;
  }
  if ((plugin === undefined) === (module === undefined) || !isName(plugin ?? module)) {
    return 'It needs exactly one of "plugin" and "package", as text.';
  }
  if (typeof enabled !== "boolean") {
    return 'Its "enabled" is not true or false.';
  }
  return isObject(options) ? undefined : 'Its "options" is not an object.';
}

function checkEntries(file: string, entries: unknown[]): Entry[] {
  const fix = 'Write a module as a string, or { "plugin" or "package", "enabled", "options" }.';
  const problems = entries.flatMap((entry, index): Problem[] => {
    const message = faultOf(entry);
    return message === undefined ? [] : [{ file, field: `plugins[${index}]`, message, fix }];
  });
  if (problems.length > 0) {
    throw refuseProblems("invalid-config", problems);
  }
  return entries as Entry[];
}

/** Undefined where the settings have no `plugins`. */
export function parseEntries(file: string, text: string): Entry[] | undefined {
  const settings = jsonValue(parseJsonc(file, text)) ?? {};
  if (!isObject(settings) || !Array.isArray(settings.plugins ?? [])) {
    const message = 'It is not an object whose "plugins" is an array.';
    throw invalidConfig(file, message, 'Write it as { "plugins": [] }.');
  }
  return Array.isArray(settings.plugins) ? checkEntries(file, settings.plugins) : undefined;
}
