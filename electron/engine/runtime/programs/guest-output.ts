import type { Readable } from "node:stream";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { count } from "../../../../shared/wording.ts";
import { splitLines } from "../servers/lines.ts";
import type { GuestLog } from "./guest.ts";
import { MAX_LOG_LINE_LENGTH } from "./wire.ts";

const MAX_LINES_PER_CALL = 1000;

/** A guest's words as they may be shown: on one line, cut short, with nothing hidden. */
export function asShown(text: string): string {
  return revealOnOneLine(text.slice(0, MAX_LOG_LINE_LENGTH).trimEnd());
}

export function readLines(
  stream: Readable,
  limit: number,
  onLine: (line: string, isWhole: boolean) => void,
): void {
  const lines = splitLines(limit, onLine);
  stream.setEncoding("utf8").on("data", lines.write).on("end", lines.flush);
}

/** Passes on only so many of a guest's lines from one call to the next. */
export class RationedLog {
  readonly #log: GuestLog;
  #lines = 0;

  constructor(log: GuestLog) {
    this.#log = log;
  }

  renew(): void {
    this.#lines = 0;
  }

  add(text: string): void {
    if (this.#lines > MAX_LINES_PER_CALL || text.trim() === "") {
      return;
    }
    this.#lines += 1;
    const isOver = this.#lines > MAX_LINES_PER_CALL;
    this.#log(
      isOver ? `Output after ${count(MAX_LINES_PER_CALL, "line")} is left out.` : asShown(text),
    );
  }
}
