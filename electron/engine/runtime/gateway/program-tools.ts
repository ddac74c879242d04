import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { type Approved, mayRunProgram, type Sealed } from "../../trust/approved.ts";
import { type Callable, callablesOf, offeredName } from "../programs/callables.ts";
import { commandSchema } from "../programs/command-arguments.ts";
import { asToolCall } from "../programs/output.ts";
import type { Runtime } from "../runtime.ts";
import type { OfferedTool } from "./tools.ts";

function definitionOf(callable: Callable): ToolDefinition | undefined {
  const { name, description } = callable;
  if (callable.kind === "program-command") {
    const inputSchema = commandSchema(callable);
    return callable.hidden ? undefined : { name, description, inputSchema };
  }
  // MCP's arguments are an object, and a client rejects a whole list for one schema that is not.
  const { inputSchema } = callable;
  return inputSchema.type === "object" ? { name, description, inputSchema } : undefined;
}

/** The tools and commands of a plugin's own program. None is listed while it awaits approval. */
export function programTools(runtime: Runtime, sealed: Approved<Sealed>): OfferedTool[] {
  const { kind, id } = sealed;
  const { extension } = sealed.content;
  return callablesOf(extension).map((callable) => ({
    kind: callable.kind,
    parts: [id, offeredName(extension, callable)],
    definition: mayRunProgram(sealed) ? definitionOf(callable) : undefined,
    prepare: async (input) =>
      asToolCall(
        callable.kind === "program-tool"
          ? await runtime.prepare.programTool({ kind, id }, callable.name, input)
          : await runtime.prepare.programCommand({ kind, id }, callable.name, input),
      ),
  }));
}
