import type { Failure } from "../../shared/failure.ts";
import { failureLines } from "./output/failure.ts";
import { type Line, print, printJson } from "./output/terminal.ts";

/** What a command has to say, in both forms. */
export interface Report {
  json: object;
  lines(): Line[];
  /** Makes the command fail after it has shown the rest. */
  error?: Failure;
}

export function deliver({ json, lines, error }: Report, asJson: boolean): void {
  if (asJson) {
    printJson(error === undefined ? json : { ...json, error });
  } else {
    print(lines());
    print(error === undefined ? [] : failureLines(error), process.stderr);
  }
  if (error !== undefined) {
    process.exitCode = error.code === "usage" ? 2 : 1;
  }
}

export function failed(error: Failure, json: object = {}): Report {
  return { json, lines: () => [], error };
}
