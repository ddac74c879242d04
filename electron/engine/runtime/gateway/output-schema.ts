import type { JsonSchemaType } from "@modelcontextprotocol/server";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/server/validators/ajv";
import type { ToolDefinition } from "../../../../shared/runtime.ts";

const compiles = new WeakMap<object, boolean>();
const validator = new AjvJsonSchemaValidator();

function tryToCompile(schema: object): boolean {
  try {
    validator.getValidator(schema as JsonSchemaType);
    return true;
  } catch {
    return false;
  }
}

/** Clients compile every output schema as they list, so one bad one would cost them all tools. */
export function withSoundOutputSchema({ outputSchema, ...tool }: ToolDefinition): ToolDefinition {
  if (outputSchema === undefined) {
    return tool;
  }
  compiles.set(outputSchema, compiles.get(outputSchema) ?? tryToCompile(outputSchema));
  return compiles.get(outputSchema) ? { ...tool, outputSchema } : tool;
}
