import { existsSync, rmdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { SYNC } from "../../../shared/common-hints.ts";
import type { PlanStep } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { joinHints } from "../../../shared/hint.ts";
import { swapConfig } from "../base/config/file.ts";
import type { Lock } from "../base/files/lock.ts";
import { removeFile } from "../base/files/retry.ts";
import { expectedFailure, ifReachable } from "../base/files/system-error.ts";
import { writeState } from "../base/files/write-state.ts";
import { announce } from "../base/notices.ts";
import { byPath } from "../base/snapshot/snapshot.ts";
import type { Workspace } from "../base/workspace.ts";
import { deliveriesPath } from "../state/deliveries-path.ts";
import type { Deliveries, OwnedCopy, OwnedEntry } from "../state/deliveries-schema.ts";
import { deleteBytecode } from "./added/inspect.ts";
import { followSkills } from "./added/successors.ts";
import { applyCopy, restoreData, trashFor } from "./apply-copy.ts";
import { ensureLauncher } from "./launcher.ts";
import type { Work } from "./plan.ts";
import { type CopyChange, isInHome } from "./plan-copies.ts";
import type { FileChange } from "./plan-entries.ts";

/** Turns the steps into conflicts if it fails, so that one failure does not stop the rest. */
async function attempt(steps: PlanStep[], action: () => Promise<void>): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    const failure = expectedFailure(error);
    const { code, message } = failure;
    const hint = code === "file-system" ? joinHints(failure.hint, SYNC) : failure.hint;
    for (const step of steps) {
      Object.assign(step, { action: "conflict", reason: message, hint });
    }
    return false;
  }
}

export async function applyFiles(
  workspace: Workspace,
  changes: FileChange[],
): Promise<OwnedEntry[]> {
  const entries: OwnedEntry[] = [];
  for (const { file, expected, next, before, after, steps } of changes) {
    const isDone =
      next === expected ||
      (await attempt(steps, async () => {
        if (steps.some((step) => step.edited)) {
          writeFileSync(await trashFor(workspace, file), expected ?? "", { mode: 0o600 });
        }
        await swapConfig(file, expected, next);
      }));
    entries.push(...(isDone ? after : before));
  }
  return entries;
}

function refuseUnexcluded({ excludes }: Work, { after }: CopyChange): void {
  const failed = excludes.flatMap(({ steps }) => steps).some(({ action }) => action === "conflict");
  if (failed && after !== undefined && !isInHome(after)) {
    const message = "Git's exclude file could not be written, so this could enter a commit.";
    throw new Refusal("file-system", message, "Settle that conflict, and sync again.");
  }
}

async function applyCopies(workspace: Workspace, work: Work, lock: Lock): Promise<OwnedCopy[]> {
  const { copies } = work;
  const records = [...copies.kept];
  deleteBytecode(copies.bytecode);
  for (const change of copies.changes) {
    lock.assertHeld();
    const isDone = await attempt([change.step], () => {
      refuseUnexcluded(work, change);
      return applyCopy(workspace, change);
    });
    const record = isDone ? (change.after ?? change.remains) : change.before;
    if (record !== undefined) {
      records.push(record);
    }
    // Lets the lock's heartbeat run.
    await nextTurn();
  }
  await followSkills(workspace, copies.changes).catch((error: unknown) =>
    announce(expectedFailure(error)),
  );
  for (const record of records) {
    await restoreData(workspace, record).catch((error: unknown) =>
      announce(expectedFailure(error)),
    );
  }
  return records.sort(byPath);
}

/** The folders that have to be made before these paths can be written. */
function missingFolders(paths: string[]): string[] {
  const missing = new Set<string>();
  for (let folder of new Set(paths.map((path) => dirname(path)))) {
    for (; !existsSync(folder) && folder !== dirname(folder); folder = dirname(folder)) {
      missing.add(folder);
    }
  }
  return [...missing];
}

/** Removes those that are empty, innermost first, and returns the rest. */
function pruneFolders(folders: string[]): string[] {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    ifReachable(() => rmdirSync(folder));
  }
  return folders.filter((folder) => existsSync(folder));
}

function aboutToBe(after: OwnedCopy, before?: OwnedCopy): OwnedCopy {
  const { digest: pending, files: pendingFiles } = after;
  return { ...after, digest: before?.digest, files: before?.files, pending, pendingFiles };
}

/** Claims both what is there and what is about to be, so that a crash leaves nothing unowned. */
function intentOf({ state, links, offers, copies, configs, excludes }: Work): Deliveries {
  const files = [...configs, ...excludes];
  const changed = files.filter(({ expected, next }) => next !== expected);
  const changing = copies.changes.flatMap(({ before, after }) =>
    after ? aboutToBe(after, before) : (before ?? []),
  );
  const pending = changed.flatMap(({ after }) => after.map((each) => ({ ...each, pending: true })));
  const outside = changing.filter((copy) => !isInHome(copy));
  const targets = [...outside.map(({ path }) => path), ...changed.map(({ file }) => file)];
  return {
    ...state,
    links,
    offers,
    copies: [...copies.kept, ...changing],
    entries: [...files.flatMap(({ before }) => before), ...pending],
    folders: [...new Set([...state.folders, ...missingFolders(targets)])],
  };
}

async function record(workspace: Workspace, state: Deliveries): Promise<void> {
  if (state.links.length + state.copies.length + state.entries.length === 0) {
    removeFile(deliveriesPath(workspace));
  } else {
    await writeState(deliveriesPath(workspace), state);
  }
}

export function writesAnything({ copies, configs, excludes }: Work): boolean {
  const files = [...configs, ...excludes];
  return copies.changes.length > 0 || files.some(({ expected, next }) => next !== expected);
}

/** A step that fails becomes a conflict in `work`. */
export async function applyWork(workspace: Workspace, work: Work, lock: Lock): Promise<void> {
  const { configs, excludes } = work;
  const intent = intentOf(work);
  const hasSteps = writesAnything(work);
  lock.assertHeld();
  if (work.links.length > 0) {
    ensureLauncher(workspace.home);
  }
  if (hasSteps) {
    await writeState(deliveriesPath(workspace), intent);
  }

  // Git is told first, so that no copy is ever there to be committed.
  const excluded = await applyFiles(workspace, excludes);
  const copies = await applyCopies(workspace, work, lock);
  lock.assertHeld();
  const state: Deliveries = {
    ...intent,
    copies,
    entries: [...(await applyFiles(workspace, configs)), ...excluded],
    folders: pruneFolders(intent.folders),
  };
  if (hasSteps || JSON.stringify(state) !== JSON.stringify(work.state)) {
    await record(workspace, state);
  }
}
