import type { AccessSettings } from "../../../../shared/access.ts";
import { problemPlace } from "../../../../shared/failure.ts";
import { modeText, placeText } from "../../../../shared/permissions.ts";
import { combine, type Effective } from "./effective.ts";
import { isOffline } from "./modes.ts";
import type { Modes } from "./rules.ts";
import { faultOfRoot } from "./writable-roots.ts";

function settingText(modes: Modes, name: keyof Modes): string {
  return `${modeText(name, modes[name])} in ${placeText(modes[name])}`;
}

function settingsOf({ modes, writableRoots }: Effective): AccessSettings {
  const isReadOnly = modes.sandboxMode.value === "read-only";
  return {
    ...(isReadOnly && { readOnly: settingText(modes, "sandboxMode") }),
    ...(isOffline(modes) && { offline: settingText(modes, "networkAccess") }),
    writableRoots: writableRoots.filter((path) => faultOfRoot(path) === undefined),
  };
}

/** A file that cannot be read may hold the strictest settings, so those apply. */
export function accessSettings(effective: Effective): AccessSettings {
  const [problem] = effective.problems;
  if (problem === undefined) {
    return settingsOf(effective);
  }
  const cause = `the error in ${problemPlace(problem)}`;
  return { readOnly: cause, offline: cause, writableRoots: [] };
}

/** A guard that fails lets calls through, so a clone must not be able to make one fail. */
export function guardSettings({ files, imposed }: Effective): AccessSettings {
  const approved = files.filter((file) => file.approved);
  return settingsOf(combine(approved, imposed));
}
