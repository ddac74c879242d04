import type { Extension, Requirement } from "../../../shared/extension.ts";
import {
  CEILINGS,
  type CommandArgument,
  type Program,
  type ProgramCommand,
  type ProgramHook,
  type ProgramTool,
  type SettingField,
} from "../../../shared/program.ts";
import { count } from "../../../shared/wording.ts";
import { columns, indented, section, shortened } from "./layout.ts";
import { type Line, type Span, styled } from "./terminal.ts";

type Described = Pick<Extension, "program" | "contributions" | "settings" | "requires">;

function listed(facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(", ");
}

function runtimeLines(program: Program): Line[] {
  const deadline = `${program.timeoutMs} ms a call`;
  if (program.type !== "wasm") {
    return [
      [
        styled("red", "Native code: "),
        `${program.entry} runs in Node, with the access of native-code.`,
      ],
      `Limit: ${deadline}`,
    ];
  }
  const ceilings = [
    `${count(CEILINGS.memories, "memory", "memories")} of ${count(program.memoryPages, "page")} (64 KiB each)`,
    `${count(CEILINGS.fuelPerCall, "unit")} of fuel and ${deadline}`,
    count(CEILINGS.tables, "table"),
    count(CEILINGS.tableElements, "table element"),
    count(CEILINGS.instancesPerPlugin, "instance"),
  ];
  return [
    `Sandboxed: ${program.entry} runs as WebAssembly, with no files, network or programs.`,
    `Limits: ${listed(ceilings)}`,
    ...(program.wasi.length > 0 ? [`WASI: ${listed(program.wasi)}`] : []),
  ];
}

function argumentCells(argument: CommandArgument): Span[] {
  const { name, type, required, description = "" } = argument;
  const fallback = argument.default !== undefined && `default ${JSON.stringify(argument.default)}`;
  const label = required ? `<${name}>` : `[${name}]`;
  return [label, styled("dim", listed([type, fallback])), shortened(description)];
}

function commandLines(command: ProgramCommand): Line[] {
  const { name, aliases, hidden, description, usage, args } = command;
  return [
    [
      styled("bold", name),
      aliases.length > 0 ? ` (also ${aliases.join(", ")})` : "",
      hidden ? styled("yellow", "  hidden from lists") : "",
      `  ${shortened(description)}`,
    ],
    ...indented([...(usage ? [`Usage: ${usage}`] : []), ...columns(args.map(argumentCells))]),
  ];
}

/** An agent reads the description and the schema, so neither is cut. */
function toolLines({ name, description, inputSchema }: ProgramTool): Line[] {
  return [
    [styled("bold", name), `  ${shortened(description)}`],
    ["  ", styled("dim", "Input: "), JSON.stringify(inputSchema)],
  ];
}

function hookCells({ name, point, priority, pattern }: ProgramHook): Span[] {
  const terms = listed([`priority ${priority}`, pattern !== undefined && `pattern ${pattern}`]);
  const unfired = styled("yellow", "Nothing fires this type, so it never runs.");
  return [styled("bold", name), terms, ...(point === undefined ? [unfired] : [])];
}

function settingCells(field: SettingField): Span[] {
  const { key, type, required, min, max, pattern, choices, description } = field;
  const terms = listed([
    type,
    required && "required",
    field.default !== undefined && `default ${JSON.stringify(field.default)}`,
    min !== undefined && `min ${min}`,
    max !== undefined && `max ${max}`,
    pattern !== undefined && `pattern ${pattern}`,
    choices && `one of ${JSON.stringify(choices)}`,
  ]);
  return [styled("bold", key), styled("dim", terms), shortened(description)];
}

function requirementCells({ id, versions = "any version", optional }: Requirement): Span[] {
  return [styled("bold", id), listed([versions, optional && "optional"])];
}

/** How a package's code runs, and all that it registers and needs. */
export function programLines(described: Described): Line[] {
  const { program, contributions, settings = [], requires = [] } = described;
  const commands = contributions.filter((each) => each.kind === "program-command");
  const tools = contributions.filter((each) => each.kind === "program-tool");
  const hooks = contributions.filter((each) => each.kind === "program-hook");
  return [
    ...section("Runtime", program ? runtimeLines(program) : []),
    ...section("Commands", commands.flatMap(commandLines)),
    ...section("Tools", tools.flatMap(toolLines)),
    ...section("Hooks", columns(hooks.map(hookCells))),
    ...section("Settings", columns(settings.map(settingCells))),
    ...section("Requires", columns(requires.map(requirementCells))),
  ];
}
