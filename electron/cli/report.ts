import type { Failure } from "../../shared/failure.ts";
import { onNotice } from "../engine/api/failures.ts";
import { failureLines } from "./output/failure.ts";
import { advice } from "./output/hints.ts";
import { type Line, print, printJson, styled } from "./output/terminal.ts";

/** What a command has to say, in both forms. */
export interface Report {
  json: object;
  lines(): Line[];
  /** Makes the command fail after it has shown the rest. */
  error?: Failure;
}

const notices: Failure[] = [];
onNotice((notice) => notices.push(notice));

function noticeLines({ message, hint }: Failure): Line[] {
  return [[styled("yellow", "Warning: "), message], advice(hint)];
}

export function deliver({ json, lines, error }: Report, asJson: boolean): void {
  if (asJson) {
    printJson({
      ...json,
      ...(notices.length > 0 && { notices }),
      ...(error && { error }),
    });
  } else {
    print(lines());
    print([...notices.flatMap(noticeLines), ...(error ? failureLines(error) : [])], process.stderr);
  }
  if (error !== undefined) {
    process.exitCode = error.code === "usage" ? 2 : 1;
  }
}

export function failed(error: Failure, json: object = {}): Report {
  return { json, lines: () => [], error };
}
