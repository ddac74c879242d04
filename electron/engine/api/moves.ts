import { existsSync } from "node:fs";
import { join } from "node:path";
import type { MoveQuestion } from "../../../shared/move.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { clearedMark } from "../state/cleared-mark.ts";
import { placeOf } from "../state/moves/place.ts";

/** Lists the folder as it is now, and has the deliveries follow. */
export async function settle(workspace: Workspace): Promise<void> {
  const { withLock } = await import("../base/files/lock.ts");
  const { recover } = await import("../state/change/recover.ts");
  const { followLedger } = await import("../delivery/followers.ts");
  const { hasDeliveries } = await import("../state/deliveries-path.ts");
  await withLock(workspace.home, async (lock) => {
    const hadDeliveries = hasDeliveries(workspace);
    await recover(workspace, lock, followLedger);
    // Those that came with a copy have only now become its own.
    if (!hadDeliveries && hasDeliveries(workspace)) {
      await followLedger(workspace, lock);
    }
  });
}

async function meet(workspace: Workspace): Promise<MoveQuestion | undefined> {
  const { predecessorOf, questionAbout } = await import("../state/moves/predecessor.ts");
  const earlier = predecessorOf(workspace);
  if (earlier?.isGone === false) {
    await settle(workspace);
  }
  return questionAbout(workspace, earlier);
}

/**
 * Follows a move, gives state of version 1 its identity, and parts a copy from its original.
 * Resolves to the question, where that takes a person. A project that is settled costs a stat and
 * a small read, and so does a folder with no extensions, unless `isSuspect`.
 */
export async function arrive(
  workspace: Workspace,
  isSuspect: boolean = false,
): Promise<MoveQuestion | undefined> {
  // A worktree has its project's approvals, and so is never asked about.
  const { worktree } = workspace;
  await (worktree && arrive(worktree.project));
  try {
    if (existsSync(clearedMark(workspace))) {
      await (await import("./doctor/return.ts")).restoreCleared(workspace);
    }
    const { state } = placeOf(workspace);
    if (state === "unlisted" && !existsSync(workspace.stateFolder)) {
      const mayBeCopy = isSuspect || existsSync(join(workspace.root, ".codeagent"));
      return mayBeCopy && !worktree ? await meet(workspace) : undefined;
    }
    if (state !== "settled" && state !== "lost") {
      await settle(workspace);
    }
  } catch (error) {
    // Its approvals can be read all the same, as in a sandbox, and the next run tries again.
    announce(expectedFailure(error));
  }
  return undefined;
}
