import type { Problem } from "../../../../shared/failure.ts";
import type { Field } from "../frontmatter-yaml.ts";

type Shape = "text" | "list" | "version";

const SHAPES = new Map<string, Shape>([
  ["name", "text"],
  ["description", "text"],
  ["tools", "list"],
  ["permissions", "list"],
  ["license", "text"],
  ["compatibility", "text"],
  ["allowed-tools", "list"],
  ["manifestVersion", "version"],
]);

type Objection = Pick<Problem, "message" | "fix">;

/** Every field that the strict profile's eight flat keys do not allow. */
export function strictProblems(file: string, fields: Field[]): Problem[] {
  return fields.flatMap((field) => {
    const objection = objectTo(field);
    return objection ? [{ file, field: field.key, line: field.line, ...objection }] : [];
  });
}

function objectTo({ key, value }: Field): Objection | undefined {
  const shape = SHAPES.get(key);
  if (shape === undefined) {
    const keys = [...SHAPES.keys()];
    const meant = keys.find((known) => known.toLowerCase() === key.toLowerCase());
    return {
      message: "The strict profile does not allow this key.",
      fix: meant ? `Spell it ${meant}.` : `Remove it. The allowed keys are ${keys.join(", ")}.`,
    };
  }
  if (shape === "version" && value !== "1") {
    return { message: "The only manifest version is 1.", fix: "Set it to 1, or remove it." };
  }
  if (shape === "text" && typeof value !== "string") {
    return { message: "The value must be text, not a list or a map.", fix: "Put it in quotes." };
  }
  const items = Array.isArray(value) ? value : [value];
  if (items.some((item) => typeof item !== "string")) {
    return { message: "The value must be flat.", fix: "Give a list of names, such as [a, b]." };
  }
  return undefined;
}
