import { join } from "node:path";
import { LOCKFILE } from "../../../shared/team.ts";
import { allDeliveriesPaths, hasDeliveries } from "../delivery/deliveries-path.ts";
import { exists } from "../files/exists.ts";
import { expectedFailure } from "../files/system-error.ts";
import type { JournalEntry } from "../trust/journal.ts";
import { announce } from "./notices.ts";
import type { Workspace } from "./workspace.ts";

type Follower = (workspace: Workspace, journal: JournalEntry[]) => Promise<void>;

async function lockfile(workspace: Workspace, journal: JournalEntry[]): Promise<void> {
  if (exists(join(workspace.root, LOCKFILE))) {
    await (await import("../team/follow.ts")).followInLockfile(workspace, journal);
  }
}

/** Personal's hooks are registered in linked projects too. */
async function followDeliveries(workspace: Workspace): Promise<void> {
  const { personal, home } = workspace;
  if (personal ? allDeliveriesPaths(home).length > 0 : hasDeliveries(workspace)) {
    await (await import("../delivery/follow.ts")).followCommit(workspace);
  }
}

async function guardList(workspace: Workspace): Promise<void> {
  await (await import("../hooks/guard-list.ts")).writeGuardList(workspace);
}

/** What is derived from the ledger. Each one runs under the lock, and must not take it again. */
const FOLLOWERS: Follower[] = [guardList, lockfile, followDeliveries];

/** The commit stands whatever happens here, and the next one catches up with what is left. */
export async function followLedger(workspace: Workspace, journal: JournalEntry[]): Promise<void> {
  for (const follow of FOLLOWERS) {
    await follow(workspace, journal).catch((error: unknown) => announce(expectedFailure(error)));
  }
}
