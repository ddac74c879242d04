import type { WorkspaceState } from "../../../shared/ipc-results.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { servedIn, type Workspace, workspaceInfo } from "../base/workspace.ts";
import { DriftQueue } from "../delivery/drift.ts";
import { readLedger } from "../state/ledger.ts";
import { listExtensions } from "../trust/list.ts";
import { recoverAtStart } from "./start.ts";

export { DriftQueue };

/**
 * Everything that a window lists. A workspace that cannot be read gives empty lists, and why.
 * A quick read parses no enabled package, and so leaves out which of their parts are off.
 */
export async function readWorkspace(
  workspace: Workspace,
  isQuick: boolean = false,
): Promise<WorkspaceState> {
  const info = workspaceInfo(workspace);
  try {
    await recoverAtStart();
    const ledger = readLedger(workspace);
    const rows = await listExtensions(workspace, ledger);
    const extensions = isQuick
      ? rows
      : await (await import("./parts-off.ts")).withPartsOff(workspace, ledger, rows);
    return { workspace: info, extensions, publishers: [...ledger.publishers.values()] };
  } catch (error) {
    return { workspace: info, extensions: [], publishers: [], error: expectedFailure(error) };
  }
}

/** Watches a workspace and Personal, and resolves to the function that stops. */
export async function watchServed(
  workspace: Workspace,
  onChange: () => void,
  onError: (error: unknown) => void,
): Promise<() => Promise<unknown>> {
  const { watchWorkspace } = await import("../state/workspace/watch.ts");
  const stops = servedIn(workspace).map((each) => watchWorkspace(each, onChange, onError));
  return () => Promise.all(stops.map((stop) => stop()));
}
