import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId, Blocker } from "../../../shared/delivery.ts";
import { HOOKING } from "../agents/hooking.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";

/** For a worktree in which this agent runs the hooks of the main checkout: that project. */
export function inheritedFrom({ worktree }: Workspace, agent: AgentId): Workspace | undefined {
  const reads = HOOKING[agent].hooks?.inWorktree;
  const inherits = reads === "hooks" || (reads === "settings" && worktree?.isTop);
  return inherits && !worktree?.isBare ? worktree?.project : undefined;
}

/** The main checkout's settings outrank a worktree's, which so cannot put another version in. */
export function outranked(
  workspace: Workspace,
  agent: AgentId,
  { record }: { record?: LedgerRecord },
): Blocker | undefined {
  const project = inheritedFrom(workspace, agent);
  const projects = project && record && readLedger(project).records.get(ledgerKey(record));
  if (!projects?.enabled || projects.approval?.digest === record?.approval?.digest) {
    return undefined;
  }
  return {
    state: "blocked",
    reason: `${agentName(agent)} loads the project's approved version of a plugin in every worktree.`,
    hint: `To use this version, bring it into ${project?.root} and enable it there.`,
  };
}
