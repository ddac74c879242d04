import type { Problem } from "../../../../shared/failure.ts";

export type JsonPath = (string | number)[];
const MAX_NAME_LENGTH = 80;
const PLAIN_KEY = /^[\w$-]+$/;

/** A name from a package, in quotes and short enough for a message. */
export function quoteName(name: string): string {
  const isLong = name.length > MAX_NAME_LENGTH;
  return JSON.stringify(isLong ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name);
}

function fieldStep(step: string | number): string {
  if (typeof step === "number") {
    return `[${step}]`;
  }
  const isPlain = step.length <= MAX_NAME_LENGTH && PLAIN_KEY.test(step);
  return isPlain ? `.${step}` : `[${quoteName(step)}]`;
}

/** A problem at a place such as `agents[0].tools`. The empty path stands for the whole file. */
export function problemAt(
  file: string,
  path: JsonPath,
  details: Omit<Problem, "file" | "field">,
): Problem {
  const field = path.map(fieldStep).join("").replace(/^\./, "");
  return field === "" ? { file, ...details } : { file, field, ...details };
}
