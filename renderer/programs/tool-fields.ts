import { fieldsOf } from "../servers/sample-input.ts";
import type { Answers } from "./runnable.ts";

export interface ToolField {
  name: string;
  /** As the schema names it. Anything but a string is typed as JSON. */
  type: string;
  description?: string;
  required: boolean;
}

export function toolFields(schema: Record<string, unknown>): ToolField[] {
  const required = new Set([schema.required].flat());
  return Object.entries(fieldsOf(schema.properties)).map(([name, property]) => {
    const { type, description } = fieldsOf(property);
    return {
      name,
      type: typeof type === "string" ? type : "JSON",
      description: typeof description === "string" ? description : undefined,
      required: required.has(name),
    };
  });
}

/** Text that is not JSON stays text, so that the schema's own check names the field. */
function parseAnswer({ type }: ToolField, text: string): unknown {
  try {
    return type === "string" ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** The input as JSON. An empty field is left out. */
export function inputOf(fields: ToolField[], answers: Answers): string {
  const entries = fields.flatMap((field, index) => {
    const text = answers[index];
    return text ? [[field.name, parseAnswer(field, text)]] : [];
  });
  return JSON.stringify(Object.fromEntries(entries), null, 2);
}
