import type { LocalTool } from "../../../../shared/local-tool.ts";
import { templateLine } from "../../../../shared/local-tool-text.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { inputSchemaOf } from "../local-tools/arguments.ts";
import { localStatuses } from "../local-tools/states.ts";
import type { Runtime } from "../runtime.ts";
import type { OfferedTool } from "./tools.ts";

/** A contract has no description, so a model is told what runs. */
function definitionOf({ id }: Sealed, tool: LocalTool): ToolDefinition {
  const description = `A local tool of the plugin ${id}. It runs: ${templateLine(tool)}`;
  return { name: tool.name, description, inputSchema: inputSchemaOf(tool) };
}

/** Only one that is ready is listed. A call of any other says why. */
export function localTools(runtime: Runtime, sealed: Approved<Sealed>): OfferedTool[] {
  const { kind, id } = sealed;
  const { tools } = localStatuses(sealed.content, sealed.record);
  const served = tools.length > 0 ? approvedContributions(sealed) : [];
  return tools.map(({ tool, state }) => ({
    kind: tool.kind,
    parts: [id, tool.name],
    definition: state === "ready" && served.includes(tool) ? definitionOf(sealed, tool) : undefined,
    prepare: (input) => runtime.prepare.localTool({ kind, id }, tool.name, input),
  }));
}
