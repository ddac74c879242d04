import { join } from "node:path";
import { readState } from "../base/files/read-state.ts";
import { writeState } from "../base/files/write-state.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Checks } from "./checks-schema.ts";
import validate from "./checks-schema.ts?guard";

const VERSION = 2;

/** Longer than an agent is left running. */
export const REMEMBERED_MS = 14 * 24 * 60 * 60 * 1000;

function checksPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "checks.json");
}

/** What the checks of a workspace's deliveries have to remember. */
export function readChecks(workspace: Workspace): Checks {
  const checks = readState<Checks>(checksPath(workspace), { version: VERSION, validate });
  const oldest = Date.now() - REMEMBERED_MS;
  const repairs = checks?.repairs.filter(({ at }) => at > oldest) ?? [];
  return { ...checks, version: VERSION, repairs };
}

/** Under the lock. */
export function updateChecks(workspace: Workspace, change: Partial<Checks>): Promise<void> {
  return writeState(checksPath(workspace), { ...readChecks(workspace), ...change });
}
