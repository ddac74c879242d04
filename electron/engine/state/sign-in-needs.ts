import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { withLock } from "../base/files/lock.ts";
import { readState } from "../base/files/read-state.ts";
import { writeState } from "../base/files/write-state.ts";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey } from "./ledger.ts";
import type { SignInNeed, SignInNeedsFile } from "./sign-in-needs-schema.ts";
import validate from "./sign-in-needs-schema.ts?guard";

// Which servers have asked for a sign-in, so that `status` needs neither the network nor a key.

const VERSION = 2;

export type Need = Omit<SignInNeed, "extension" | "server">;

/** One server of an installed plugin. */
export interface ServerPlace {
  workspace: Workspace;
  plugin: ExtensionRef;
  server: string;
}

function needsPath(workspace: Workspace): string {
  return join(holderOf(workspace).stateFolder, "sign-ins.json");
}

export function readNeeds(workspace: Workspace): SignInNeed[] {
  const format = { version: VERSION, validate };
  return readState<SignInNeedsFile>(needsPath(workspace), format)?.needs ?? [];
}

export function isAt(place: ServerPlace, entry: { extension: string; server: string }): boolean {
  return entry.extension === ledgerKey(place.plugin) && entry.server === place.server;
}

export function readNeed(place: ServerPlace): Need | undefined {
  const found = readNeeds(place.workspace).find((each) => isAt(place, each));
  if (found === undefined) {
    return undefined;
  }
  const { extension: _, server: __, ...need } = found;
  return need;
}

/** Call it under the lock. */
export async function writeNeed(place: ServerPlace, need: Need | undefined): Promise<void> {
  const { workspace, plugin, server } = place;
  const others = readNeeds(workspace).filter((each) => !isAt(place, each));
  const own = need === undefined ? [] : [{ extension: ledgerKey(plugin), server, ...need }];
  const file: SignInNeedsFile = { version: VERSION, needs: [...others, ...own] };
  await writeState(needsPath(workspace), file);
}

/** Takes the lock only for a change. `stillHolds` is asked under it. */
export async function noteNeed(
  place: ServerPlace,
  need: Need | undefined,
  stillHolds: () => boolean = () => true,
): Promise<void> {
  if (!isDeepStrictEqual(readNeed(place), need)) {
    await withLock(place.workspace.home, async () => stillHolds() && writeNeed(place, need));
  }
}
