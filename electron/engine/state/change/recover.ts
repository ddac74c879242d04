import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { joinHints } from "../../../../shared/hint.ts";
import { type Lock, lockFolder, tryLock } from "../../base/files/lock.ts";
import { clearStaging } from "../../base/files/staging.ts";
import { expectedFailure, ifPresent, ifReachable } from "../../base/files/system-error.ts";
import { announce } from "../../base/notices.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../deliveries.ts";
import { noteUndone } from "../journal/journal.ts";
import { ledgerPath, readLedger } from "../ledger.ts";
import { enrol, listProject, lost, placeOf } from "../moves/place.ts";
import type { Move } from "../moves/take-over.ts";
import { vaultFolder } from "../vault/vault-file.ts";
import { assertRealFolders, OWN_FOLDERS } from "../workspace/layout.ts";
import { clearEmptyTrash } from "../workspace/trash.ts";
import { ChangeLog } from "./log.ts";
import { allLogPaths, logPath } from "./log-path.ts";

export type AfterCommit = (workspace: Workspace, lock: Lock) => Promise<void>;

/** Every folder in which a change, or what follows it, stages a file. */
function stagingFolders(workspace: Workspace): Set<string> {
  const { home, root, stateFolder } = workspace;
  const { copies, entries } = readDeliveries(workspace);
  return new Set([
    ...[home, join(home, "bin"), vaultFolder(home), stateFolder, root],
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

/** Resolves to whether anything was taken back. */
async function takeBackUncommitted(workspace: Workspace, log: ChangeLog): Promise<boolean> {
  const commit = log.lines.find((line) => line.kind === "committing");
  // A ledger that is damaged cannot say whether the change committed, and refuses here.
  readLedger(workspace);
  const ledgerHash = ifPresent(() => sha256(readFileSync(ledgerPath(workspace))));
  if (commit !== undefined && commit.ledgerHash === ledgerHash) {
    return false;
  }
  if (commit !== undefined) {
    noteUndone(workspace);
  }
  await log.rollBack();
  return log.lines.length > 1;
}

async function settle(workspace: Workspace, lock: Lock, follow: AfterCommit): Promise<void> {
  assertRealFolders(workspace);
  const log = ChangeLog.read(logPath(workspace), lock);
  if (await takeBackUncommitted(workspace, log)) {
    const message = `A change in ${workspace.root} was cut off, and has now been taken back.`;
    announce({ code: "interrupted", message, hint: "Make it again, if you still want it." });
  }
  clearDebris(workspace);
  await follow(workspace, lock);
  log.end();
}

/** A change that was cut off is finished if it had committed, and else taken back. */
async function settleIfCutOff(
  workspace: Workspace,
  lock: Lock,
  follow: AfterCommit,
): Promise<void> {
  const path = logPath(workspace);
  try {
    if (existsSync(path)) {
      await settle(workspace, lock, follow);
    }
  } catch (error) {
    const { code, message, hint } = expectedFailure(error);
    throw new Refusal(
      code,
      `A change that was cut off cannot be settled. ${message}`,
      joinHints(hint, `To keep everything as it now is, delete ${path}.`),
    );
  }
}

export async function recoverMoved(
  workspace: Workspace,
  move: Move,
  lock: Lock,
  follow: AfterCommit,
): Promise<void> {
  const { takeOver } = await import("../moves/take-over.ts");
  await takeOver(workspace, move, lock, () => settleIfCutOff(workspace, lock, follow));
}

/** Comes before every write: it ties the state to its folder, and settles what was cut off. */
export async function recover(
  workspace: Workspace,
  lock: Lock,
  follow: AfterCommit,
): Promise<void> {
  if (workspace.worktree !== undefined) {
    await recover(workspace.worktree.project, lock, follow);
  }
  const place = placeOf(workspace);
  switch (place.state) {
    case "lost":
      throw lost(workspace);
    case "moved":
      return recoverMoved(workspace, place, lock, follow);
    case "unlisted":
      await enrol(workspace, place.identity);
      break;
    case "renumbered":
      await listProject(workspace.home, { ...place.project, identity: place.identity });
  }
  await settleIfCutOff(workspace, lock, follow);
}

async function recoverFrom(path: string, lock: Lock, follow: AfterCommit): Promise<void> {
  const log = ChangeLog.read(path, lock);
  const [first] = log.lines;
  if (first?.kind !== "begin") {
    log.end();
  } else if (existsSync(first.workspace)) {
    // Otherwise it has moved or its disk is unplugged, and the log waits for it.
    const workspace = openWorkspace(first.workspace);
    if (logPath(workspace) === path) {
      await recover(workspace, lock, follow);
    }
  }
}

/** For a run that may only read. It never waits: a lock that is held means a change under way. */
export async function recoverAll(home: string, follow: AfterCommit): Promise<void> {
  const report = (error: unknown): void => announce(expectedFailure(error));
  try {
    const lock = tryLock(lockFolder(home));
    if (lock === undefined) {
      return;
    }
    try {
      for (const path of allLogPaths(home)) {
        await recoverFrom(path, lock, follow).catch(report);
      }
    } finally {
      lock.release();
    }
  } catch (error) {
    report(error);
  }
}
