import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SYNC } from "../../../shared/common-hints.ts";
import { Refusal } from "../../../shared/failure.ts";
import { exists } from "../base/files/exists.ts";
import { moveTree } from "../base/files/move.ts";
import { rename } from "../base/files/retry.ts";
import { removeTree, stagingPath, withStaged } from "../base/files/staging.ts";
import type { Workspace } from "../base/workspace.ts";
import { slugId } from "../formats/id.ts";
import type { OwnedCopy } from "../state/deliveries-schema.ts";
import { trashPlaceFor } from "../state/workspace/trash.ts";
import { bringBack, putAway, trashAdded, trashLoaded } from "./added/keep.ts";
import { shownPath } from "./destinations.ts";
import { type Content, findAt } from "./found.ts";
import type { CopyChange } from "./plan-copies.ts";

interface Remainder {
  /** The extension's own files. */
  data: string[];
  /** Whether the delivered files differ from what was written. */
  isEdited: boolean;
}

/** Where to keep what was edited at `path`. Its id is its own, so as not to hide the extension's. */
export async function trashFor(workspace: Workspace, path: string): Promise<string> {
  const id = slugId(`edited-${basename(path)}`);
  const files = await trashPlaceFor(workspace, id, `${shownPath(workspace, path)}, as edited`);
  if (lstatSync(path).isDirectory()) {
    return files;
  }
  mkdirSync(files, { mode: 0o700 });
  return join(files, basename(path));
}

async function withContent(
  folder: string,
  content: Content,
  publish: (staged: string) => Promise<void>,
): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (typeof content !== "string") {
    return withStaged(folder, content, "writable", publish);
  }
  const staged = stagingPath(folder);
  try {
    writeFileSync(staged, content, { flag: "wx" });
    await publish(staged);
  } finally {
    removeTree(staged);
  }
}

/** On failure the old copy is back in place. */
async function swap(
  workspace: Workspace,
  path: string,
  isEdited: boolean,
  staged?: string,
): Promise<void> {
  const aside = isEdited ? await trashFor(workspace, path) : stagingPath(dirname(path));
  await moveTree(path, aside);
  try {
    if (staged !== undefined) {
      rename(staged, path);
    }
  } catch (error) {
    await moveTree(aside, path);
    throw error;
  }
  if (!isEdited) {
    removeTree(aside);
  }
}

/** Looks again, because time has passed since the plan. Takes out what may not stay. */
async function clearOut(workspace: Workspace, change: CopyChange): Promise<Remainder> {
  const { path, before, step, committed = [] } = change;
  if (before === undefined) {
    const message = "Something else took this name just now.";
    throw new Refusal("name-taken", message, "Rename or remove it, and sync again.");
  }
  const { digest, added } = findAt(path, before) ?? {};
  const { data = [], loaded = [] } = added ?? {};
  const unwanted = [...committed, ...loaded];
  await trashAdded(workspace, before, unwanted);
  if (unwanted.length > 0) {
    step.added = unwanted;
  }
  const isEdited = digest !== before.digest;
  if (isEdited || unwanted.length > 0) {
    step.edited = true;
  }
  return { data: data.filter((each) => !committed.includes(each)), isEdited };
}

async function replace(workspace: Workspace, change: CopyChange, staged?: string): Promise<void> {
  const { path, before } = change;
  if (!exists(path)) {
    return staged === undefined ? undefined : rename(staged, path);
  }
  const { data, isEdited } = await clearOut(workspace, change);
  await (before && putAway(workspace, before, data));
  await swap(workspace, path, isEdited, staged);
}

export async function applyCopy(workspace: Workspace, change: CopyChange): Promise<void> {
  const { path, after, content, isIntact } = change;
  if (after === undefined) {
    // A running session may need a plugin's copy, so `tidyMarketplace` says when that goes.
    return change.before?.kind === "plugin" ? undefined : replace(workspace, change);
  }
  if (isIntact) {
    if ((await clearOut(workspace, change)).isEdited) {
      throw new Refusal("source-changed", "It was edited just now.", SYNC);
    }
    return;
  }
  if (content === undefined) {
    throw new Error(`The plan has no content for ${path}.`);
  }
  return withContent(dirname(path), content, (staged) => replace(workspace, change, staged));
}

/** Gives a delivery its data back, but for what this version of the extension would load. */
export async function restoreData(workspace: Workspace, copy: OwnedCopy): Promise<void> {
  if (copy.files !== undefined && copy.git !== "withdrawn" && (await bringBack(workspace, copy))) {
    await trashLoaded(workspace, copy, { files: copy.files });
  }
}
