import { join } from "node:path";
import { isObject } from "../../../../shared/json-object.ts";
import { takeEntry } from "../../base/config/entry.ts";
import { readConfig, swapConfig } from "../../base/config/file.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { marketplaceName, pluginKey } from "./names.ts";

// What Claude Code keeps of a plugin in its own folder.

/** A record that stays does no harm beyond a line in `/plugin`, so a failure stops nothing. */
async function forget(
  file: string,
  path: string[],
  isGone: (key: string) => boolean,
): Promise<void> {
  try {
    const text = readConfig(file);
    const table = path.reduce((outer, key) => (isObject(outer) ? outer[key] : {}), ifJson(text));
    const keys = Object.keys(isObject(table) ? table : {}).filter(isGone);
    const without = (rest: string, key: string): string =>
      takeEntry(rest, { type: "json-key", path: [...path, key], file });
    await swapConfig(file, text, text && keys.reduce(without, text));
  } catch (error) {
    expectedFailure(error);
  }
}

/** Takes out what it noted of this marketplace and its plugins, but for those that are `kept`. */
export async function forgetPlugins(
  workspace: Workspace,
  userFolder: string,
  kept: string[],
): Promise<void> {
  const name = marketplaceName(workspace);
  const keys = new Set(kept.map((id) => pluginKey(workspace, id)));
  const isGone = (key: string): boolean => key.endsWith(`@${name}`) && !keys.has(key);
  await forget(join(userFolder, "plugins", "installed_plugins.json"), ["plugins"], isGone);
  if (kept.length === 0) {
    await forget(join(userFolder, "plugins", "known_marketplaces.json"), [], (key) => key === name);
  }
}
