import { join } from "node:path";
import { withLock } from "../base/files/lock.ts";
import { readState } from "../base/files/read-state.ts";
import { writeState } from "../base/files/write-state.ts";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import type { LeftOffFile } from "./left-off-schema.ts";
import validate from "./left-off-schema.ts?guard";

// Which parts a person has chosen to leave off. It approves nothing, and so is not in the ledger.

const VERSION = 2;

export type LeftOff = LeftOffFile["extensions"];

function leftOffPath(workspace: Workspace): string {
  return join(holderOf(workspace).stateFolder, "left-off.json");
}

export function readLeftOff(workspace: Workspace): LeftOff {
  const format = { version: VERSION, validate };
  return readState<LeftOffFile>(leftOffPath(workspace), format)?.extensions ?? {};
}

/** Replaces what is noted for these extensions. */
export function noteLeftOff(workspace: Workspace, chosen: LeftOff): Promise<void> {
  return withLock(workspace.home, async () => {
    const extensions = { ...readLeftOff(workspace), ...chosen };
    const file: LeftOffFile = { version: VERSION, extensions };
    await writeState(leftOffPath(workspace), file);
  });
}
