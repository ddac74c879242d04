import { join } from "node:path";
import { withLock } from "../base/files/lock.ts";
import { readState } from "../base/files/read-state.ts";
import { writeState } from "../base/files/write-state.ts";
import { plugsealHome } from "../base/home.ts";
import type { Preferences } from "./preferences-schema.ts";
import validate from "./preferences-schema.ts?guard";

export const DEFAULT_PREFERENCES: Preferences = { version: 1, workspaces: [], theme: "system" };

function preferencesPath(): string {
  return join(plugsealHome(), "app.json");
}

export function readPreferences(): Preferences {
  const format = { version: DEFAULT_PREFERENCES.version, validate };
  return readState<Preferences>(preferencesPath(), format) ?? DEFAULT_PREFERENCES;
}

export async function savePreferences(preferences: Preferences): Promise<void> {
  await withLock(plugsealHome(), async () => {
    // Reading refuses a damaged or newer file, which must not be replaced.
    readPreferences();
    await writeState(preferencesPath(), preferences);
  });
}
