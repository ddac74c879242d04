import { Refusal } from "../../../shared/failure.ts";
import type { CallQuery, Decision, Operation } from "../../../shared/permissions.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { approvedServer } from "../trust/approved.ts";
import { readApprovedTools, type Waiver, waiverIn } from "../trust/approved-tools.ts";
import { builtInDenial } from "../trust/policy/limits.ts";
import { Policy } from "../trust/policy/policy.ts";
import { toolOperation } from "./providers/providers.ts";
import { Served } from "./served.ts";
import { builtInTool } from "./tools/built-in.ts";

/** As an agent would call it. Undefined unless an enabled plugin has such a tool or command. */
async function programOperation(
  workspace: Workspace,
  id: string,
  name: string,
): Promise<Operation | undefined> {
  try {
    return toolOperation(await new Served(workspace).named(`plugin:${id}`), name);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

async function mcpOperation(workspace: Workspace, subject: string): Promise<Operation> {
  const [extension, server, tool, ...more] = subject.split(/\s+/);
  if (extension === undefined || server === undefined || more.length > 0) {
    const hint = "Name the plugin, the server and the tool, such as: notes tracker search";
    throw new Refusal("invalid-input", "That does not name a server's tool.", hint);
  }
  const own = tool === undefined ? await programOperation(workspace, extension, server) : undefined;
  return own ?? { type: "mcp", extension, server, tool };
}

/** A built-in tool prepares it as it would a real call, so that links and protected places count. */
async function queriedOperation(
  workspace: Workspace,
  type: CallQuery["type"],
  subject: string,
): Promise<Operation> {
  switch (type) {
    case "read":
      return builtInTool("read").prepare({ path: subject }, workspace).operation;
    case "edit":
      return builtInTool("write").prepare({ path: subject, content: "" }, workspace).operation;
    case "bash":
      return builtInTool("bash").prepare({ command: subject }, workspace).operation;
    case "skill":
      return { type, name: subject };
    case "mcp":
      return mcpOperation(workspace, subject);
    case "connect":
      return { type, url: subject };
  }
}

/** As an agent would call it. */
async function waiverOf(workspace: Workspace, operation: Operation): Promise<Waiver | undefined> {
  if (operation.type !== "mcp" || operation.tool === undefined) {
    return undefined;
  }
  try {
    const sealed = await new Served(workspace).named(`plugin:${operation.extension}`);
    return waiverIn(readApprovedTools(approvedServer(sealed, operation.server)), operation.tool);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** What would happen to a call. Nothing is run. */
export async function explainCall(
  workspace: Workspace,
  { type, subject }: CallQuery,
): Promise<Decision> {
  try {
    const operation = await queriedOperation(workspace, type, subject.trim());
    return new Policy(workspace).decide(operation, await waiverOf(workspace, operation));
  } catch (error) {
    if (error instanceof Refusal && error.code === "denied") {
      return builtInDenial("built-in", error.message, error.hint);
    }
    throw error;
  }
}
