import { Refusal } from "../../../../shared/failure.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { type Approved, approvedProgram, type Sealed } from "../../trust/approved.ts";
import { subjectOf, type ToolInput } from "../calls.ts";
import type { Call } from "../gate.ts";
import { type Callable, commandNamed, offeredName, operationOf, toolNamed } from "./callables.ts";
import { commandWords, wordsOfInput } from "./command-arguments.ts";
import type { Programs } from "./programs.ts";
import { checkToolArguments } from "./tool-arguments.ts";

type ProgramCall = Omit<Call<ProgramResult>, "again">;

export interface ProgramHost {
  programs: Programs;
  by: "user" | "agent";
}

function notFound(sealed: Sealed, what: string, name: string): Refusal {
  const hint = `\`plugseal show ${refKey(sealed)}\` lists what it has.`;
  return new Refusal("not-found", `${sealed.id} has no ${what} named ${name}.`, hint);
}

async function prepare(
  sealed: Approved<Sealed>,
  callable: Callable,
  checkedInput: () => Promise<unknown>,
  { programs, by }: ProgramHost,
): Promise<ProgramCall> {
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

export function programToolCall(
  sealed: Approved<Sealed>,
  name: string,
  input: ToolInput,
  host: ProgramHost,
): Promise<ProgramCall> {
  const tool = toolNamed(sealed.content.extension, name);
  if (tool === undefined) {
    throw notFound(sealed, "tool", name);
  }
  const checked = (): Promise<ToolInput> =>
    checkToolArguments(tool.inputSchema, input).then(() => input);
  return prepare(sealed, tool, checked, host);
}

export function programCommandCall(
  sealed: Approved<Sealed>,
  name: string,
  given: string[] | ToolInput,
  host: ProgramHost,
): Promise<ProgramCall> {
  const command = commandNamed(sealed.content.extension, name);
  if (command === undefined) {
    throw notFound(sealed, "command", name);
  }
  const checked = async (): Promise<string[]> =>
    commandWords(command, Array.isArray(given) ? given : await wordsOfInput(command, given));
  return prepare(sealed, command, checked, host);
}
