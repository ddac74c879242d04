import type { CallToolResult } from "@modelcontextprotocol/client";
import { commandLine } from "../../../../shared/command-line.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import { type Approved, approvedTool, type Sealed } from "../../trust/approved.ts";
import { awaitedBoundaries } from "../../trust/awaited.ts";
import { unapprovedBlocker } from "../../trust/blocker.ts";
import { subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import type { Ended } from "../hooks/verdict.ts";
import { CommandOutput } from "../tools/command-output.ts";
import { DEFAULT_COMMAND_SECONDS } from "../tools/limits.ts";
import { argumentsOf, valuesOf } from "./arguments.ts";
import { assertRunsHere, runLocalTool } from "./run.ts";

type Caller = "user" | "agent";

export function localToolOperation({ id }: Sealed, name: string, by: Caller): Operation {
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

export async function localToolCall(
  sealed: Approved<Sealed>,
  name: string,
  input: ToolInput,
  caller: Workspace,
  by: Caller,
): Promise<Omit<Call<CallToolResult>, "again">> {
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
    const run = { args, input: "", limitMs: DEFAULT_COMMAND_SECONDS * 1000 };
    return {
      subject,
      operation: localToolOperation(sealed, name, by),
      detail: () => commandLine([contribution.entry, ...args]),
      run: async (signal) => resultOf(await runLocalTool(tool, { ...run, signal }), by),
    };
  } catch (error) {
    throw error instanceof Refusal ? error.about(subject) : error;
  }
}
