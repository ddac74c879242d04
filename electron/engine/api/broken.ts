import type { FileChange, FileDiff } from "../../../shared/review.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { takeForComparing } from "../base/snapshot/on-disk.ts";
import { DEFAULT_PROFILE } from "../base/snapshot/profile.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../base/snapshot/take.ts";
import type { Workspace } from "../base/workspace.ts";
import { changedFiles } from "../review/changes.ts";
import { diffFile } from "../review/diff.ts";
import { folderTree } from "../sources/folder-tree.ts";
import { readSealed } from "../state/store.ts";
import { captureInstalled, folderOf } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { slotNamed } from "../trust/find.ts";

/** The files of an extension that can no longer be read as one, beside the approved ones. */
export interface Broken {
  approved: Snapshot;
  installed: Snapshot;
  files: FileChange[];
}

/** With no manifest to locate, the folder is read as it is. Undefined where even that fails. */
async function installedFiles(workspace: Workspace, slot: Slot): Promise<Snapshot | undefined> {
  const nothing = (error: unknown): undefined => void expectedFailure(error);
  const captured = await captureInstalled(workspace, slot).catch(nothing);
  if (captured !== undefined || !slot.present || slot.refusal !== undefined || slot.inPlace) {
    return captured?.snapshot;
  }
  const readFolder = async (): Promise<Snapshot> =>
    takeSnapshot(folderTree(folderOf(workspace, slot)), DEFAULT_PROFILE);
  return readFolder().catch(nothing);
}

/** Undefined where there is nothing to compare, or no file differs. */
export async function compareBroken(
  workspace: Workspace,
  name: string,
): Promise<Broken | undefined> {
  const slot = slotNamed(workspace, name);
  const approval = slot.record?.approval;
  const approved = approval && (await readSealed(workspace.home, approval, takeForComparing));
  const installed = approved && (await installedFiles(workspace, slot));
  if (approved === undefined || installed === undefined) {
    return undefined;
  }
  const files = changedFiles(approved, installed);
  return files.length > 0 ? { approved, installed, files } : undefined;
}

export function brokenDiff({ approved, installed }: Broken, path: string): FileDiff {
  return diffFile(approved.files.get(path), installed.files.get(path));
}
