import type { Extension } from "../../../../shared/extension.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import type { ProgramCommand, ProgramTool } from "../../../../shared/program.ts";
import type { Sealed } from "../../trust/approved.ts";

export type Callable = ProgramCommand | ProgramTool;

export function callablesOf({ contributions }: Extension): Callable[] {
  return contributions.filter(
    (each) => each.kind === "program-tool" || each.kind === "program-command",
  );
}

export function toolNamed(extension: Extension, name: string): ProgramTool | undefined {
  const tools = callablesOf(extension).filter((each) => each.kind === "program-tool");
  return tools.find((tool) => tool.name === name);
}

/** By its name or an alias, ignoring case. */
export function commandNamed(extension: Extension, given: string): ProgramCommand | undefined {
  const commands = callablesOf(extension).filter((each) => each.kind === "program-command");
  return commands.find(({ name, aliases }) =>
    [name, ...aliases].some((each) => each.toLowerCase() === given.toLowerCase()),
  );
}

/** What the gateway and the rules call it. A command makes way for a tool of the same name. */
export function offeredName(extension: Extension, { kind, name }: Callable): string {
  const isTaken =
    kind === "program-command" &&
    callablesOf(extension).some(
      (each) => each.kind === "program-tool" && each.name.toLowerCase() === name.toLowerCase(),
    );
  return isTaken ? `${name}-command` : name;
}

export function operationOf(
  { id, content: { extension } }: Sealed,
  callable: Callable,
  by: "user" | "agent",
): Operation {
  const sandboxed = extension.program?.type === "wasm";
  return { type: "program", extension: id, name: offeredName(extension, callable), sandboxed, by };
}
