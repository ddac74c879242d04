import { join } from "node:path";
import { readState } from "../../base/files/read-state.ts";
import { writeState } from "../../base/files/write-state.ts";
import { holderOf } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { ApprovalsFile, RulesApproval } from "./approvals-schema.ts";
import validate from "./approvals-schema.ts?guard";

const VERSION = 1;

/** Beside the ledger and not in it, because it is read for every decision. */
export function approvalsPath(workspace: Workspace): string {
  return join(holderOf(workspace).stateFolder, "rules.json");
}

export function readApprovals(workspace: Workspace): RulesApproval[] {
  const format = { version: VERSION, validate };
  return readState<ApprovalsFile>(approvalsPath(workspace), format)?.approvals ?? [];
}

export function writeApprovals(workspace: Workspace, approvals: RulesApproval[]): Promise<void> {
  const file: ApprovalsFile = { version: VERSION, workspace: holderOf(workspace).root, approvals };
  return writeState(approvalsPath(workspace), file);
}
