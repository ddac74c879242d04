import { Refusal } from "../../../shared/failure.ts";
import type { CallQuery, Decision, Operation } from "../../../shared/permissions.ts";
import { builtInDenial } from "../policy/limits.ts";
import { Policy } from "../policy/policy.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { builtInTool } from "./tools/built-in.ts";

function serverOperation(subject: string): Operation {
  const [extension, server, tool, ...more] = subject.split(/\s+/);
  if (extension === undefined || server === undefined || more.length > 0) {
    const hint = "Name the plugin, the server and the tool, such as: notes tracker search";
    throw new Refusal("invalid-input", "That does not name a server's tool.", hint);
  }
  return { type: "mcp", extension, server, tool };
}

/** A built-in tool prepares it as it would a real call, so that links and protected places count. */
function operationOf(workspace: Workspace, type: CallQuery["type"], subject: string): Operation {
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
      return serverOperation(subject);
    case "connect":
      return { type, url: subject };
  }
}

/** What would happen to a call. Nothing is run. */
export function explainCall(workspace: Workspace, { type, subject }: CallQuery): Decision {
  try {
    return new Policy(workspace).decide(operationOf(workspace, type, subject.trim()));
  } catch (error) {
    if (error instanceof Refusal && error.code === "denied") {
      return builtInDenial("built-in", error.message, error.hint);
    }
    throw error;
  }
}
