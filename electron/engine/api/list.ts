import type { ExtensionKind, ExtensionRef } from "../../../shared/extension.ts";
import { type Installed, refKey, type Status } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { folderOf } from "../state/workspace/installed.ts";
import { slotNamed } from "../trust/find.ts";
import { listExtensions } from "../trust/list.ts";

/** One that is enabled, and kept out of service by its selection, is not listed as enabled. */
function isListedAs(wanted: Status, { status, standing: selection }: Installed): boolean {
  const isKeptOut = selection !== undefined && selection.state !== "selected";
  return status === wanted && !(status === "enabled" && isKeptOut);
}

/** Hashes every byte again. With no status named, `listed` is all of them. */
export async function listInstalled(
  workspace: Workspace,
  only: ExtensionKind | undefined,
  statuses: Status[],
): Promise<{ total: number; listed: Installed[] }> {
  const all = (await listExtensions(workspace)).filter(({ kind }) => kind === (only ?? kind));
  const listed = all.filter(
    (row) => statuses.length === 0 || statuses.some((status) => isListedAs(status, row)),
  );
  return { total: all.length, listed };
}

export function isEnabledWith(workspace: Workspace, ref: ExtensionRef, digest: string): boolean {
  const { record } = slotNamed(workspace, refKey(ref));
  return record?.enabled === true && record.approval?.digest === digest;
}

export function installedFolder(workspace: Workspace, ref: ExtensionRef): string {
  return folderOf(workspace, slotNamed(workspace, refKey(ref)));
}
