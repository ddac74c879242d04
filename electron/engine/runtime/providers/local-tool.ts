import type { CallToolResult } from "@modelcontextprotocol/client";
import { commandLine } from "../../../../shared/command-line.ts";
import { localToolNamed } from "../../../../shared/declared-tools.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { LocalTool } from "../../../../shared/local-tool.ts";
import { templateLine } from "../../../../shared/local-tool-text.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import {
  type Approved,
  approvedContributions,
  approvedTool,
  type Sealed,
} from "../../trust/approved.ts";
import { awaitedBoundaries } from "../../trust/awaited.ts";
import { unapprovedBlocker } from "../../trust/blocker.ts";
import { asToolUse, REPLY, subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import type { Ended } from "../hooks/verdict.ts";
import { argumentsOf, inputSchemaOf, valuesOf } from "../local-tools/arguments.ts";
import { assertRunsHere, runLocalTool } from "../local-tools/run.ts";
import { localStatuses } from "../local-tools/states.ts";
import type { Runtime } from "../runtime.ts";
import { CommandOutput } from "../tools/command-output.ts";
import { DEFAULT_COMMAND_SECONDS } from "../tools/limits.ts";
import type { OfferedTool, Prepare, ToolProvider } from "./provider.ts";

type Caller = Runtime["by"];

function localToolOperation({ id }: Sealed, name: string, by: Caller): Operation {
  return { type: "program", extension: id, name, sandboxed: false, by };
}

/** The user may try a tool on its own, but an agent gets a plugin whole or not at all. */
function assertReachesAgents({ id, content, record }: Sealed): void {
  const blocker = unapprovedBlocker(content, record, awaitedBoundaries(content, record));
  if (blocker !== undefined) {
    throw new Refusal("approval-required", `${id} is held back. ${blocker.reason}`, blocker.hint);
  }
}

function forModel(text: string): string {
  const output = new CommandOutput();
  output.add(text);
  return output.text();
}

/** Its standard error is passed on only to explain a failure. */
function resultOf({ code, stdout, stderr }: Ended, by: Caller): CallToolResult {
  const isError = code !== 0;
  const parts = isError ? [`It exited with code ${code}.`, stdout, stderr] : [stdout];
  const text = parts
    .map((part) => part.replace(/\r?\n$/, ""))
    .filter(Boolean)
    .join("\n");
  return { content: [{ type: "text", text: by === "agent" ? forModel(text) : text }], isError };
}

export function localToolCall({ kind, id }: ExtensionRef, name: string): Prepare {
  return async function prepare(runtime: Runtime, input: ToolInput): Promise<Call<CallToolResult>> {
    const { served, caller, policy, by } = runtime;
    const sealed = await served.require({ kind, id });
    const subject = { ...subjectOf(sealed, name), boundary: `tool:${name}` };
    try {
      // Nobody is asked about a call that could not run.
      const tool = approvedTool(sealed, name);
      assertRunsHere(tool);
      if (by === "agent") {
        assertReachesAgents(sealed);
      }
      const { contribution } = tool;
      const args = argumentsOf(contribution, await valuesOf(contribution, input, caller.root));
      const limitMs = DEFAULT_COMMAND_SECONDS * 1000;
      const run = { project: caller.root, policy, args, input: "", limitMs };
      return {
        subject,
        operation: localToolOperation(sealed, name, by),
        detail: () => commandLine([contribution.entry, ...args]),
        run: async (signal) => resultOf(await runLocalTool(tool, { ...run, signal }), by),
        ...asToolUse(REPLY, { parts: [sealed.id, name], input }, (other) =>
          prepare(runtime, other),
        ),
      };
    } catch (error) {
      throw error instanceof Refusal ? error.about(subject) : error;
    }
  };
}

/** A contract has no description, so a model is told what runs. */
function definitionOf({ id }: Sealed, tool: LocalTool): ToolDefinition {
  const description = `A local tool of the plugin ${id}. It runs: ${templateLine(tool)}`;
  return { name: tool.name, description, inputSchema: inputSchemaOf(tool) };
}

/** Only one that is ready is listed. A call of any other says why. */
function toolsOf(sealed: Approved<Sealed>): OfferedTool[] {
  const { tools } = localStatuses(sealed.content, sealed.record);
  const served = tools.length > 0 ? approvedContributions(sealed) : [];
  return tools.map(({ tool, state }) => ({
    kind: tool.kind,
    parts: [sealed.id, tool.name],
    definition: state === "ready" && served.includes(tool) ? definitionOf(sealed, tool) : undefined,
    prepare: localToolCall(sealed, tool.name),
  }));
}

/** The programs that a dalo plugin declares. */
export const localToolProvider: ToolProvider = {
  list: async (served) => served.flatMap(toolsOf),
  find: (sealed, name) =>
    localToolNamed(sealed.content.extension, name) && {
      type: "reply",
      prepare: localToolCall(sealed, name),
    },
  operation: (sealed, name) =>
    localToolNamed(sealed.content.extension, name) && localToolOperation(sealed, name, "agent"),
};
