import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { moveTree } from "../base/files/move.ts";
import { rename } from "../base/files/retry.ts";
import { removeTree, stagingPath, withStaged } from "../base/files/staging.ts";
import type { Workspace } from "../base/workspace.ts";
import { slugId } from "../formats/id.ts";
import { trashPlaceFor } from "../state/workspace/trash.ts";
import { shownPath } from "./destinations.ts";
import { type Content, findAt } from "./found.ts";
import type { CopyChange } from "./plan-copies.ts";
import { carryData } from "./whole/upkeep.ts";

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

/** Looks again, because time has passed since the plan. On failure the old copy is back in place. */
async function swap(workspace: Workspace, change: CopyChange, staged?: string): Promise<void> {
  const { path, before, step } = change;
  const found = await findAt(path, (before ?? change.after)?.kind);
  if (found === undefined) {
    return staged === undefined ? undefined : rename(staged, path);
  }
  if (before === undefined) {
    const message = "Something else took this name just now.";
    throw new Refusal("name-taken", message, "Rename or remove it, and sync again.");
  }
  const isEdited = found.digest !== before.digest;
  const aside = isEdited ? await trashFor(workspace, path) : stagingPath(dirname(path));
  await moveTree(path, aside);
  try {
    if (staged !== undefined) {
      await rename(staged, path);
    }
  } catch (error) {
    await moveTree(aside, path);
    throw error;
  }
  if (isEdited) {
    step.edited = true;
  } else {
    removeTree(aside);
  }
}

export async function applyCopy(workspace: Workspace, change: CopyChange): Promise<void> {
  const { path, after, content, heirOf } = change;
  if (after === undefined) {
    // A running session may need a plugin's copy, so `tidyMarketplace` says when that goes.
    return change.before?.kind === "plugin" ? undefined : swap(workspace, change);
  }
  if (content === undefined) {
    throw new Error(`The plan has no content for ${path}.`);
  }
  return withContent(dirname(path), content, (staged) => {
    if (heirOf !== undefined) {
      carryData(heirOf, staged);
    }
    return swap(workspace, change, staged);
  });
}
