import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readDeliveries } from "../delivery/deliveries.ts";
import { type Lock, lockFolder, tryLock } from "../files/lock.ts";
import { clearStaging } from "../files/staging.ts";
import { expectedFailure, ifPresent, ifReachable } from "../files/system-error.ts";
import { sha256 } from "../snapshot/hash.ts";
import { noteUndone } from "../trust/journal.ts";
import { ledgerPath } from "../trust/ledger.ts";
import { followLedger } from "../workspace/followers.ts";
import { assertRealFolders, OWN_FOLDERS } from "../workspace/layout.ts";
import { announce } from "../workspace/notices.ts";
import { clearEmptyTrash } from "../workspace/trash.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { ChangeLog } from "./log.ts";
import { allLogPaths, logPath } from "./log-path.ts";

/** Every folder in which a change, or what follows it, stages a file. */
function stagingFolders(workspace: Workspace): Set<string> {
  const { home, root, stateFolder } = workspace;
  const { copies, entries } = readDeliveries(workspace);
  return new Set([
    ...[home, join(home, "bin"), stateFolder, root],
    ...OWN_FOLDERS.map((folder) => join(root, folder)),
    ...copies.map(({ path }) => dirname(path)),
    ...entries.map(({ file }) => dirname(file)),
  ]);
}

function clearDebris(workspace: Workspace): void {
  try {
    clearEmptyTrash(workspace);
    for (const folder of stagingFolders(workspace)) {
      ifReachable(() => clearStaging(folder));
    }
  } catch (error) {
    // What is left is only in the way, and must not keep the workspace from changing.
    announce(expectedFailure(error));
  }
}

async function settle(workspace: Workspace, log: ChangeLog): Promise<void> {
  assertRealFolders(workspace);
  const commit = log.lines.find((line) => line.kind === "committing");
  const ledgerHash = ifPresent(() => sha256(readFileSync(ledgerPath(workspace))));
  if (commit === undefined) {
    await log.rollBack();
  } else if (commit.ledgerHash !== ledgerHash) {
    noteUndone(workspace);
    await log.rollBack();
  }
  clearDebris(workspace);
  await followLedger(workspace);
  log.end();
}

/** A change that was cut off is finished if it had committed, and else taken back. */
export async function recover(workspace: Workspace, lock: Lock): Promise<void> {
  if (existsSync(logPath(workspace))) {
    await settle(workspace, ChangeLog.read(logPath(workspace), lock));
  }
}

async function recoverFrom(path: string, lock: Lock): Promise<void> {
  const log = ChangeLog.read(path, lock);
  const [first] = log.lines;
  if (first?.kind !== "begin") {
    log.end();
  } else if (existsSync(first.workspace)) {
    // Otherwise its disk may be unplugged, and the log waits for it.
    await recover(openWorkspace(first.workspace), lock);
  }
}

/** For a run that may only read. It never waits: a lock that is held means a change under way. */
export async function recoverAll(home: string): Promise<void> {
  const report = (error: unknown): void => announce(expectedFailure(error));
  try {
    const lock = tryLock(lockFolder(home));
    if (lock === undefined) {
      return;
    }
    try {
      for (const path of allLogPaths(home)) {
        await recoverFrom(path, lock).catch(report);
      }
    } finally {
      lock.release();
    }
  } catch (error) {
    report(error);
  }
}
