import type { Extension } from "../../../../shared/extension.ts";
import type { ProgramCommand, ProgramTool } from "../../../../shared/program.ts";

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
