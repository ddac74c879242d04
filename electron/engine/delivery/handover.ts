import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runsPlugins } from "../agents/hooking.ts";
import { removeTree } from "../base/files/staging.ts";
import { ifPresent } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { linksOfVersion1, readDeliveries } from "../state/deliveries.ts";
import { handoverFolder, isHandingOver } from "./handover-marks.ts";
import { hasWholePlugins } from "./live-hooks.ts";
import { KEPT_MS } from "./whole/upkeep.ts";

// Claude Code loads a plugin only as it starts. A session that is older than the move from version 1
// to whole plugins has its vendor hooks from the dispatcher, whose entries therefore stay a while.

function startPath(workspace: Workspace): string {
  return join(handoverFolder(workspace), "start");
}

function isDue(workspace: Workspace): boolean {
  return linksOfVersion1(workspace).some(({ agent }) => runsPlugins(agent));
}

/** It asks no clock, so that time alone never makes `verify` fail. */
export function keepsDispatcher(workspace: Workspace): boolean {
  return isHandingOver(workspace) || (!hasWholePlugins(workspace) && isDue(workspace));
}

export function endHandover(workspace: Workspace): void {
  if (isHandingOver(workspace)) {
    removeTree(handoverFolder(workspace));
  }
}

/** Begins or ends it. Call it under the lock, before deliveries are planned or saved. */
export function advanceHandover(workspace: Workspace): void {
  if (isHandingOver(workspace)) {
    const start = ifPresent(() => statSync(startPath(workspace)).mtimeMs);
    if (start === undefined) {
      writeFileSync(startPath(workspace), "");
    } else if (hasWholePlugins(workspace) && Date.now() - start > KEPT_MS) {
      endHandover(workspace);
    }
  } else if (keepsDispatcher(workspace)) {
    mkdirSync(handoverFolder(workspace), { mode: 0o700 });
    writeFileSync(startPath(workspace), "");
  }
}

/** For the sync that first gave the workspace whole plugins. */
export function announceMove(workspace: Workspace): void {
  const { copies } = readDeliveries(workspace);
  if (isHandingOver(workspace) && copies.some(({ kind }) => kind === "plugin")) {
    announce({
      code: "restart-needed",
      message: "Claude Code now gets each plugin whole, under its author's names.",
      hint: "Restart Claude Code to get the new names. A running session keeps its approved hooks.",
    });
  }
}
