import { statSync } from "node:fs";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { ledgerPath } from "../../state/ledger.ts";
import { type HookApproval, hookApprovals } from "../../trust/hook-approvals.ts";
import { isCommand } from "../../trust/hook-terms.ts";

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

/**
 * The approvals of all hooks but commands, for a process that asks at every call. A ledger is read
 * again only when its file has changed, and until then the very same array comes back.
 */
export function liveApprovals(caller: Workspace): () => HookApproval[] {
  const workspaces = caller.personal ? [caller] : [personalWorkspace(), caller];
  const paths = workspaces.map(ledgerPath);
  let known: { stamp: string; approvals: HookApproval[] } | undefined;
  return () => {
    const stamp = paths.map(stampOf).join();
    if (known?.stamp !== stamp) {
      const all = workspaces.flatMap(hookApprovals);
      known = { stamp, approvals: all.filter((hook) => !isCommand(hook)) };
    }
    return known.approvals;
  };
}
