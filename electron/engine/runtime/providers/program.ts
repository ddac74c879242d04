import type { Extension, ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import {
  type Approved,
  approvedProgram,
  mayRunProgram,
  type Sealed,
} from "../../trust/approved.ts";
import { asToolUse, noneNamed, subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import { type Callable, callablesOf, commandNamed, toolNamed } from "../programs/callables.ts";
import { commandSchema, commandWords, wordsOfInput } from "../programs/command-arguments.ts";
import { asToolCall, PROGRAM_RESULT } from "../programs/output.ts";
import { checkToolArguments } from "../programs/tool-arguments.ts";
import type { Runtime } from "../runtime.ts";
import type { OfferedTool, Prepare, ToolProvider } from "./provider.ts";

type PrepareCommand = (
  runtime: Runtime,
  given: string[] | ToolInput,
) => Promise<Call<ProgramResult>>;

/** What the gateway and the rules call it. A command makes way for a tool of the same name. */
function offeredName(extension: Extension, { kind, name }: Callable): string {
  const isTaken =
    kind === "program-command" &&
    callablesOf(extension).some(
      (each) => each.kind === "program-tool" && each.name.toLowerCase() === name.toLowerCase(),
    );
  return isTaken ? `${name}-command` : name;
}

function operationOf(
  { id, content: { extension } }: Sealed,
  callable: Callable,
  by: "user" | "agent",
): Operation {
  const sandboxed = extension.program?.type === "wasm";
  return { type: "program", extension: id, name: offeredName(extension, callable), sandboxed, by };
}

async function callOf(
  sealed: Approved<Sealed>,
  callable: Callable,
  checkedInput: () => Promise<unknown>,
  { programs, by }: Runtime,
): Promise<Omit<Call<ProgramResult>, "again">> {
  const subject = subjectOf(sealed, offeredName(sealed.content.extension, callable));
  // Nobody is asked about a call that could not run.
  approvedProgram(sealed);
  const input = await checkedInput().catch((error: unknown) => {
    throw error instanceof Refusal ? error.about(subject) : error;
  });
  const method = callable.kind === "program-tool" ? "tool" : "command";
  return {
    subject,
    operation: operationOf(sealed, callable, by),
    detail: () => JSON.stringify(input, null, 2),
    run: (signal) =>
      programs.call(sealed, { method, handler: callable.handler, input }, { signal }),
  };
}

export function programToolCall({ kind, id }: ExtensionRef, name: string): Prepare<ProgramResult> {
  return async function prepare(runtime: Runtime, input: ToolInput): Promise<Call<ProgramResult>> {
    const sealed = await runtime.served.require({ kind, id });
    const tool = toolNamed(sealed.content.extension, name);
    if (tool === undefined) {
      throw noneNamed(sealed, "tool", name);
    }
    const checked = (): Promise<ToolInput> =>
      checkToolArguments(tool.inputSchema, input).then(() => input);
    const use = { parts: [sealed.id, name], input };
    return {
      ...(await callOf(sealed, tool, checked, runtime)),
      ...asToolUse(PROGRAM_RESULT, use, (other) => prepare(runtime, other)),
    };
  };
}

/** It takes the command's words, or its arguments by name as a tool takes them. */
export function programCommandCall({ kind, id }: ExtensionRef, name: string): PrepareCommand {
  return async function prepare(
    runtime: Runtime,
    given: string[] | ToolInput,
  ): Promise<Call<ProgramResult>> {
    const sealed = await runtime.served.require({ kind, id });
    const command = commandNamed(sealed.content.extension, name);
    if (command === undefined) {
      throw noneNamed(sealed, "command", name);
    }
    const checked = async (): Promise<string[]> =>
      commandWords(command, Array.isArray(given) ? given : await wordsOfInput(command, given));
    const call = await callOf(sealed, command, checked, runtime);
    if (Array.isArray(given)) {
      return { ...call, again: () => prepare(runtime, given) };
    }
    const use = { parts: [sealed.id, call.subject.tool], input: given };
    return { ...call, ...asToolUse(PROGRAM_RESULT, use, (other) => prepare(runtime, other)) };
  };
}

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

function offer(sealed: Approved<Sealed>, callable: Callable): OfferedTool {
  const { kind, name } = callable;
  const prepare = (kind === "program-tool" ? programToolCall : programCommandCall)(sealed, name);
  return {
    kind,
    parts: [sealed.id, offeredName(sealed.content.extension, callable)],
    definition: mayRunProgram(sealed) ? definitionOf(callable) : undefined,
    prepare: async (runtime, input) => asToolCall(await prepare(runtime, input)),
  };
}

/** The tools and commands of a plugin's own program. None is listed while it awaits approval. */
export const programProvider: ToolProvider = {
  list: async (served) =>
    served.flatMap((sealed) =>
      callablesOf(sealed.content.extension).map((callable) => offer(sealed, callable)),
    ),
  find: (sealed, name) =>
    toolNamed(sealed.content.extension, name) && {
      type: "program",
      isOwnCode: true,
      prepare: programToolCall(sealed, name),
    },
  operation: (sealed, name) => {
    const { extension } = sealed.content;
    const callable =
      callablesOf(extension).find((each) => offeredName(extension, each) === name) ??
      commandNamed(extension, name);
    return callable && operationOf(sealed, callable, "agent");
  },
};
