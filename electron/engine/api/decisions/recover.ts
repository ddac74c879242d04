import type { Installed } from "../../../../shared/workspace.ts";
import { readRemoved } from "../../trust/removed.ts";
import type { Context, Plan } from "../decide.ts";
import { findTrashed, recoverFromTrash } from "../trash.ts";

interface RecoveryPlan extends Plan<true, Installed> {
  /** What goes back into service, if it was enabled when it was removed. */
  enables?: { name: string; digest: string; boundaries: string[] };
}

export function planRecovery({ workspace }: Context, wanted: string): RecoveryPlan {
  const { entry, note } = findTrashed(workspace, wanted);
  const { enabled, approval, boundaries = [] } = readRemoved(workspace.home, entry)?.record ?? {};
  const ids = boundaries.map(({ id }) => id);
  return {
    enables:
      enabled && approval
        ? { name: note.name, digest: approval.digest, boundaries: ids }
        : undefined,
    carryOut: () => recoverFromTrash(workspace, entry),
  };
}
