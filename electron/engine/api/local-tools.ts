import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import type { AuditedTools } from "../../../shared/ipc-results.ts";
import type { ToolHookStatus, ToolStatus } from "../../../shared/local-tool.ts";
import { partName } from "../../../shared/part-names.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { inputSchemaOf } from "../runtime/local-tools/arguments.ts";
import {
  auditOf,
  type Inspected,
  inspectNamed,
  surveyTools,
  type ToolAudit,
} from "../runtime/local-tools/find.ts";

export { surveyTools };

async function statusOf<Status extends ToolStatus | ToolHookStatus>(
  workspace: Workspace,
  name: string,
  boundary: string,
  among: (inspected: Inspected) => Status[],
): Promise<{ status: Status; opened: Package }> {
  const inspected = await inspectNamed(workspace, name);
  const status = among(inspected).find((each) => each.boundary === boundary);
  if (status === undefined) {
    const hint = suggest("See them all.", boundary.startsWith("hook:") ? "hook list" : "tool list");
    throw new Refusal("not-found", `${name} has no ${partName(boundary)}.`, hint);
  }
  return { status, opened: inspected.opened };
}

/** Hashes the sealed copy again, and runs nothing. */
export async function auditTool(
  workspace: Workspace,
  name: string,
  boundary: string,
): Promise<ToolAudit & { status: ToolStatus }> {
  const { status, opened } = await statusOf(workspace, name, boundary, ({ tools }) => tools);
  return { status, ...auditOf(opened, status) };
}

export async function hookStatus(
  workspace: Workspace,
  name: string,
  boundary: string,
): Promise<ToolHookStatus> {
  return (await statusOf(workspace, name, boundary, ({ hooks }) => hooks)).status;
}

/** A plugin's tools, each with the schema of its input, and their hooks. */
export async function auditedTools(workspace: Workspace, name: string): Promise<AuditedTools> {
  const { tools, hooks } = await inspectNamed(workspace, name);
  return {
    tools: tools.map((each) => ({ ...each, inputSchema: inputSchemaOf(each.tool) })),
    hooks,
  };
}
