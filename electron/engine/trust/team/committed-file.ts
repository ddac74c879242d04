import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { stateText } from "../../base/files/write-state.ts";
import { requireText } from "../../base/snapshot/text.ts";
import type { Workspace } from "../../base/workspace.ts";
import { rewriteFile } from "../../state/change/rewrite-file.ts";
import type { Transaction } from "../../state/change/transaction.ts";

function unsafe(file: string, message: string): Refusal {
  const fix = "Move it away. Plugseal follows no link that could have come with a clone.";
  return refuseProblems("unsafe-path", [{ file, message, fix }]);
}

/** Whether a folder of the workspace exists. No step of the way to it may be a link. */
export function hasRealFolder(workspace: Workspace, folder: string): boolean {
  const steps = folder.split("/");
  return steps.every((_, index) => {
    const path = steps.slice(0, index + 1).join("/");
    const stats = lstatSync(join(workspace.root, path), { throwIfNoEntry: false });
    if (stats !== undefined && !stats.isDirectory()) {
      throw unsafe(path, "It is not a real folder.");
    }
    return stats !== undefined;
  });
}

/** The size of a regular file of the workspace, or undefined when nothing is there. */
function sizeOf(workspace: Workspace, file: string): number | undefined {
  const stats = lstatSync(join(workspace.root, file), { throwIfNoEntry: false });
  if (stats !== undefined && !stats.isFile()) {
    throw unsafe(file, "It is not a regular file.");
  }
  return stats?.size;
}

/** Reads a file that arrives with a clone, and so may be anything. */
export function readCommitted(
  workspace: Workspace,
  file: string,
  maxBytes: number,
): string | undefined {
  const size = sizeOf(workspace, file);
  if (size === undefined) {
    return undefined;
  }
  if (size > maxBytes) {
    const message = `It is larger than ${byteSize(maxBytes)}.`;
    throw refuseProblems("limit-exceeded", [{ file, message, fix: "Restore it from git." }]);
  }
  return requireText({ path: file, bytes: readFileSync(join(workspace.root, file)) });
}

export async function writeCommitted(
  { workspace, log }: Transaction,
  file: string,
  content: { version: number },
): Promise<void> {
  // Refuses a link, which would be written through.
  sizeOf(workspace, file);
  await rewriteFile(log, join(workspace.root, file), stateText(content));
}
