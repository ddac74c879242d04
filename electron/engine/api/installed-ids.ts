import type { ExtensionKind } from "../../../shared/extension.ts";
import type { Workspace } from "../base/workspace.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots } from "../state/workspace/slots.ts";

/** Reads no package, and so says nothing of their status. */
export function installedIds(workspace: Workspace, only?: ExtensionKind): string[] {
  const slots = findSlots(workspace, readLedger(workspace));
  return slots.filter(({ kind }) => kind === (only ?? kind)).map(({ id }) => id);
}
