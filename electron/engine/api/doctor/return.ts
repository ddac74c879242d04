import { withLock } from "../../base/files/lock.ts";
import type { Workspace } from "../../base/workspace.ts";
import { followLedger } from "../../delivery/followers.ts";
import { recover } from "../../state/change/recover.ts";
import { unmarkCleared, untrashSealed } from "../../state/cleared.ts";
import { sealAgain } from "../../trust/seal-again.ts";

/** Puts back what was cleared while the project was missing. */
export function restoreCleared(workspace: Workspace): Promise<void> {
  return withLock(workspace.home, async (lock) => {
    await untrashSealed(workspace);
    // The trash may have been emptied since.
    await sealAgain(workspace);
    await recover(workspace, lock, followLedger);
    await followLedger(workspace, lock);
    unmarkCleared(workspace);
  });
}
