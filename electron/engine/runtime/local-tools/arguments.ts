import { resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { InputType, LocalTool } from "../../../../shared/local-tool.ts";
import type { ToolInput } from "../calls.ts";
import { checkToolArguments } from "../programs/tool-arguments.ts";

/** By input, as the text that an argument gets. */
export type InputValues = Map<string, string>;

type Schema = Record<string, unknown>;

const MAX_VALUE_MIB = 1;

const TYPE_SCHEMAS: Record<InputType, Schema> = {
  string: { type: "string" },
  path: { type: "string", minLength: 1, description: "Absolute, or relative to the project." },
  // JSON loses the digits of anything larger before we see it.
  integer: { type: "integer", minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER },
  boolean: { type: "boolean" },
};

export function inputSchemaOf({ inputs }: LocalTool): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(inputs.map(({ name, type }) => [name, TYPE_SCHEMAS[type]])),
    required: inputs.filter((input) => input.required).map((input) => input.name),
    additionalProperties: false,
  };
}

function checkFitsArgument(name: string, text: string): void {
  if (text.includes("\0")) {
    const message = `"${name}" holds a NUL character, which no argument can.`;
    throw new Refusal("invalid-input", message, "Take it out.");
  }
  if (Buffer.byteLength(text) > MAX_VALUE_MIB * 1024 * 1024) {
    const message = `"${name}" is past the limit of ${MAX_VALUE_MIB} MiB.`;
    throw new Refusal("limit-exceeded", message, "Give it less.");
  }
}

/** Checks a caller's input. A path is made absolute, since the tool starts in a folder of its own. */
export async function valuesOf(
  tool: LocalTool,
  input: ToolInput,
  project: string,
): Promise<InputValues> {
  await checkToolArguments(inputSchemaOf(tool), input);
  const given = tool.inputs.filter(({ name }) => Object.hasOwn(input, name));
  return new Map(
    given.map(({ name, type }) => {
      const text = String(input[name]);
      return [name, type === "path" ? resolve(project, text) : text];
    }),
  );
}

/** A value is one whole argument, whatever it holds. An absent one is an empty argument. */
export function argumentsOf({ argv }: LocalTool, values: InputValues): string[] {
  for (const [name, text] of values) {
    checkFitsArgument(name, text);
  }
  return argv.map((each) => (typeof each === "string" ? each : (values.get(each.input) ?? "")));
}
