import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { removeFile, rename } from "../../base/files/retry.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import { expectedFailure, ifPresent } from "../../base/files/system-error.ts";
import { underDigest } from "../../base/snapshot/earlier-digest.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { COPY_PROFILE } from "../../base/snapshot/profile.ts";
import { takeLitter, takeSnapshot } from "../../base/snapshot/take.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import type { Step } from "./log-schema.ts";

// A person may have been at work since the crash. Whatever is no longer as the step left it stays.

type StepOf<Kind> = Extract<Step, { kind: Kind }>;

async function holdsOnly(path: string, digest: string): Promise<boolean> {
  try {
    const profile = { ...COPY_PROFILE, keepsDependencies: true };
    const tree = folderTree(path);
    const snapshot = await takeSnapshot(tree, profile);
    const litter = snapshot.digest === digest ? undefined : await takeLitter(tree, profile);
    return (
      underDigest({ ...snapshot, litter }, digest) !== undefined &&
      snapshot.leftOut.every(({ reason }) => reason === "origin" || reason === "litter")
    );
  } catch (error) {
    expectedFailure(error);
    return false;
  }
}

async function unplace({ staged, path, digest }: StepOf<"placed">): Promise<void> {
  if (!exists(staged) && (await holdsOnly(path, digest))) {
    // In one step, so that a second crash cannot leave half of it.
    rename(path, staged);
  }
  removeTree(staged);
}

async function moveBack({ from, to }: StepOf<"untrashed" | "trashed" | "moved">): Promise<void> {
  if (exists(to) && !exists(from)) {
    mkdirSync(dirname(from), { recursive: true });
    await moveTree(to, from);
  }
  clearStaging(dirname(from));
  clearStaging(dirname(to));
}

async function leaveTrash(step: StepOf<"trashed">): Promise<void> {
  await moveBack(step);
  if (!exists(step.to)) {
    removeTree(dirname(step.to));
  }
}

function relink({ path, target }: StepOf<"unlinked">): void {
  if (!exists(path)) {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path, "junction");
  }
}

function unmakeFolder({ path }: StepOf<"made-folder">): void {
  if (existsSync(path) && readdirSync(path).length === 0) {
    rmdirSync(path);
  }
}

function rewriteBack({ path, before, afterHash }: StepOf<"rewritten">): void {
  clearStaging(dirname(path));
  if (ifPresent(() => sha256(readFileSync(path))) !== afterHash) {
    return;
  }
  if (before === undefined) {
    removeFile(path);
  } else {
    replaceFile(path, before);
  }
}

async function unswitch({ receipt, followLink, ...place }: StepOf<"switched">): Promise<void> {
  const { switchBack } = await import("../../base/config/switch.ts");
  await switchBack(place, receipt, followLink);
}

/** Does nothing where the step never happened, or has been taken back already. */
export async function takeBack(step: Step): Promise<void> {
  switch (step.kind) {
    case "placed":
      return unplace(step);
    case "untrashed":
    case "moved":
      return moveBack(step);
    case "trashed":
      return leaveTrash(step);
    case "switched":
      return unswitch(step);
    case "unlinked":
      return relink(step);
    case "made-folder":
      return unmakeFolder(step);
    case "rewritten":
      return rewriteBack(step);
  }
}
