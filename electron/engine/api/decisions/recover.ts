import type { Installed } from "../../../../shared/workspace.ts";
import { readRemoved } from "../../trust/removed.ts";
import type { Context, Plan } from "../decide.ts";
import { findTrashed, recoverFromTrash } from "../trash.ts";

interface RecoveryPlan extends Plan<true, Installed[]> {
  /** What goes back into service, because it was enabled when it was removed. */
  enables: { name: string; digest: string; boundaries: string[] }[];
}

export function planRecovery({ workspace }: Context, wanted: string[]): RecoveryPlan {
  const trashed = wanted.map((each) => findTrashed(workspace, each));
  const entries = trashed.map(({ entry }) => entry);
  return {
    enables: trashed.flatMap(({ entry, note }) => {
      const record = readRemoved(workspace.home, entry)?.record;
      const boundaries = record?.boundaries.map(({ id }) => id) ?? [];
      return record?.enabled && record.approval
        ? { name: note.name, digest: record.approval.digest, boundaries }
        : [];
    }),
    carryOut: () => recoverFromTrash(workspace, ...entries),
  };
}
