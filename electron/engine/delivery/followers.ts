import { SYNC } from "../../../shared/common-hints.ts";
import { type Hint, joinHints } from "../../../shared/hint.ts";
import { exists } from "../base/files/exists.ts";
import type { Lock } from "../base/files/lock.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { allDeliveriesPaths, hasDeliveries } from "../state/deliveries-path.ts";
import { keptDataRoot } from "../state/kept-data.ts";

type Follower = (workspace: Workspace, lock: Lock) => Promise<void>;

/** Personal's hooks are registered in linked projects too. */
async function followDeliveries(workspace: Workspace, lock: Lock): Promise<void> {
  const { personal, home } = workspace;
  if (personal ? allDeliveriesPaths(home).length > 0 : hasDeliveries(workspace)) {
    await (await import("./reconcile.ts")).followCommit(workspace, lock);
  }
}

async function guardList(workspace: Workspace): Promise<void> {
  const { writeGuardList } = await import("./guard-list.ts");
  writeGuardList(workspace);
}

async function keptData(workspace: Workspace): Promise<void> {
  if (exists(keptDataRoot(workspace))) {
    await (await import("./added/removed.ts")).trashRemovedData(workspace);
  }
}

/** What is derived from the ledger. Each one runs under the lock, and must not take it again. */
const FOLLOWERS: { follow: Follower; catchUp: Hint }[] = [
  { follow: guardList, catchUp: "The next change catches up." },
  { follow: followDeliveries, catchUp: SYNC },
  { follow: keptData, catchUp: "The next change catches up." },
];

/** The commit stands whatever happens here. */
export async function followLedger(workspace: Workspace, lock: Lock): Promise<void> {
  for (const { follow, catchUp } of FOLLOWERS) {
    try {
      await follow(workspace, lock);
    } catch (error) {
      const failure = expectedFailure(error);
      const hint = joinHints(failure.hint, "The change itself is saved.", catchUp);
      announce({ ...failure, hint });
    }
  }
}
