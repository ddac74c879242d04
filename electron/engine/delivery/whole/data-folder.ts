import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { WHOLE_AGENT } from "../../agents/hooking.ts";
import { exists } from "../../base/files/exists.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { errnoOf } from "../../base/files/system-error.ts";
import { dataPath } from "../../state/data-path.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { Sealed } from "../../trust/approved.ts";
import { getsWhole, pluginDataFolder } from "./names.ts";

/** Other agents' skills hold the path of Plugseal's folder, so it has to lead to Claude Code's. */
export function linkData(own: string, shared: string): void {
  mkdirSync(dirname(own), { recursive: true, mode: 0o700 });
  mkdirSync(realTarget(shared) ?? shared, { recursive: true, mode: 0o700 });
  try {
    symlinkSync(shared, own, "junction");
  } catch (error) {
    // Another of the plugin's servers or hooks came first.
    if (errnoOf(error) !== "EEXIST") {
      throw error;
    }
  }
}

/** The one folder of a plugin's data, which is Claude Code's once that has the plugin whole. */
export function dataFolder(sealed: Sealed): string {
  const { workspace, id } = sealed;
  const own = dataPath(sealed);
  if (!exists(own) && getsWhole(WHOLE_AGENT, sealed.content.extension)) {
    const link = readDeliveries(workspace).links.find(({ agent }) => agent === WHOLE_AGENT);
    if (link !== undefined) {
      linkData(own, pluginDataFolder(workspace, id, link.userFolder));
    }
  }
  const folder = realTarget(own) ?? own;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
