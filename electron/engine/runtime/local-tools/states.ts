import { reviewAndApprove, reviewAndEnable } from "../../../../shared/common-hints.ts";
import { localToolsOf, toolHooksOf } from "../../../../shared/declared-tools.ts";
import type { Extension } from "../../../../shared/extension.ts";
import { type Hint, joinHints, suggest } from "../../../../shared/hint.ts";
import type {
  LocalTool,
  ToolHook,
  ToolHookStatus,
  ToolState,
  ToolStatus,
} from "../../../../shared/local-tool.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { readSealed, sealedPath } from "../../state/store.ts";
import { type Answer, isApproved, requireBoundary } from "../../trust/boundaries.ts";
import { presentSelection } from "../../trust/requirements/in-service.ts";
import { obstacleTo } from "../../trust/tool-obstacles.ts";

export interface LocalStatuses {
  tools: ToolStatus[];
  hooks: ToolHookStatus[];
}

type Unapproved = "pending_approval" | "hash_drift" | "revoked";
type Service = "dormant" | "approved_not_staged" | "audit_failure" | "ready";
type Finding<State> = { state: State; reason?: Hint };

const WHY_UNAPPROVED: Record<Unapproved, string> = {
  pending_approval: "It is not approved.",
  hash_drift: "Its contract has changed since it was approved.",
  revoked: "Its approval was revoked.",
};

const WHY_OUT_OF_SERVICE = {
  dormant: "Its approval stands, but its extension is changed, disabled or blocked.",
  approved_not_staged: "Its sealed copy is gone.",
  audit_failure: "Its sealed copy is not what was approved.",
};

function unapprovedState(record: LedgerRecord | undefined, id: string): Unapproved {
  if (record?.boundaries.some((each) => each.id === id)) {
    return "hash_drift";
  }
  const ending = record?.ended?.find((each) => each.id === id);
  if (ending === undefined) {
    return "pending_approval";
  }
  return ending.by === "revoke" ? "revoked" : "hash_drift";
}

function unapproved<State extends Unapproved>(
  state: State,
  extension: Extension,
  id: string,
): Finding<State> {
  return {
    state,
    reason: joinHints(WHY_UNAPPROVED[state], reviewAndApprove(extension, id)),
  };
}

function answerFor(opened: Package, id: string): Answer {
  return requireBoundary(examine(opened).boundaries, refKey(opened.extension), id);
}

function factsOf(
  { extension }: Package,
  record: LedgerRecord | undefined,
  answer: Answer,
): Pick<ToolStatus, "boundary" | "identity" | "hash" | "approved"> {
  const identity = `${extension.identity ?? extension.id}#${answer.id}`;
  return { boundary: answer.id, identity, hash: answer.hash, approved: isApproved(record, answer) };
}

function approvalState(
  { extension, snapshot }: Package,
  record: LedgerRecord | undefined,
  answer: Answer,
  service: Service,
): Finding<ToolState> {
  if (!isApproved(record, answer)) {
    return unapproved(unapprovedState(record, answer.id), extension, answer.id);
  }
  const state =
    record?.enabled && record.approval?.digest === snapshot.digest ? service : "dormant";
  if (state === "ready") {
    return { state };
  }
  const next =
    state === "dormant" ? suggest("See why.", "show", extension) : reviewAndEnable(extension);
  return { state, reason: joinHints(WHY_OUT_OF_SERVICE[state], next) };
}

function toolStatus(
  opened: Package,
  record: LedgerRecord | undefined,
  tool: LocalTool,
  service: Service,
): ToolStatus {
  const answer = answerFor(opened, `tool:${tool.name}`);
  const finding = obstacleTo(tool) ?? approvalState(opened, record, answer, service);
  return { ...factsOf(opened, record, answer), ...finding, tool };
}

function hookStatus(
  opened: Package,
  record: LedgerRecord | undefined,
  hook: ToolHook,
  tools: ToolStatus[],
): ToolHookStatus {
  const answer = answerFor(opened, `hook:${hook.name}`);
  const facts = { ...factsOf(opened, record, answer), hook };
  const handler = tools.find(({ tool }) => tool.name === hook.tool);
  if (handler?.state !== "ready") {
    const reason = joinHints(`It needs tool:${hook.tool}.`, handler?.reason);
    return { ...facts, state: "tool_unavailable", reason };
  }
  if (facts.approved) {
    return { ...facts, state: "ready" };
  }
  const hasDrifted = unapprovedState(record, answer.id) === "hash_drift";
  const state = hasDrifted ? "hash_drift" : "pending_approval";
  return { ...facts, ...unapproved(state, opened.extension, answer.id) };
}

/** The state of each local tool and tool hook. `service` is what an approved tool is in. */
export function localStatuses(
  opened: Package,
  record: LedgerRecord | undefined,
  service: Service = "ready",
): LocalStatuses {
  const { extension } = opened;
  const tools = localToolsOf(extension).map((tool) => toolStatus(opened, record, tool, service));
  const hooks = toolHooksOf(extension).map((hook) => hookStatus(opened, record, hook, tools));
  return { tools, hooks };
}

async function serviceOf(workspace: Workspace, record: LedgerRecord | undefined): Promise<Service> {
  if (record?.approval === undefined) {
    return "dormant";
  }
  const { approval } = record;
  if ((await readSealed(workspace.home, approval)) === undefined) {
    return exists(sealedPath(workspace.home, approval)) ? "audit_failure" : "approved_not_staged";
  }
  const selection = await presentSelection(workspace, record);
  return selection?.reasons.length ? "dormant" : "ready";
}

/** The same, having hashed the sealed copy, and whatever the extension requires, again. */
export async function auditedStatuses(
  workspace: Workspace,
  opened: Package,
  record: LedgerRecord | undefined,
): Promise<LocalStatuses> {
  return localStatuses(opened, record, await serviceOf(workspace, record));
}
