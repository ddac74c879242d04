import { expectedFailure } from "../files/system-error.ts";
import { announce } from "./notices.ts";
import type { Workspace } from "./workspace.ts";

type Follower = (workspace: Workspace) => Promise<void>;

/** What is derived from the ledger. Each one runs under the lock, and must not take it again. */
const FOLLOWERS: Follower[] = [];

/** The commit stands whatever happens here, and the next one catches up with what is left. */
export async function followLedger(workspace: Workspace): Promise<void> {
  for (const follow of FOLLOWERS) {
    await follow(workspace).catch((error: unknown) => announce(expectedFailure(error)));
  }
}
