import { lstatSync, readFileSync, statSync } from "node:fs";
import { type Refusal, refuseProblems } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { errnoOf } from "../../base/files/system-error.ts";
import { textOf } from "../../base/snapshot/text.ts";

const MAX_BYTES = 256 * 1024;

export const ASK_ADMINISTRATOR = "Ask whoever manages this machine to repair it.";

export function invalidRules(file: string, message: string, fix: Hint, line?: number): Refusal {
  return refuseProblems("state-unreadable", [{ file, line, message, fix }]);
}

export function assertWithinLimit(path: string, size: number): void {
  if (size > MAX_BYTES) {
    throw invalidRules(path, `It is larger than ${byteSize(MAX_BYTES)}.`, "Shorten it.");
  }
}

function readIfPresent(path: string): Buffer | undefined {
  const own = lstatSync(path, { throwIfNoEntry: false });
  if (own === undefined) {
    return undefined;
  }
  // Opening a pipe would wait for ever.
  const stats = own.isSymbolicLink() ? statSync(path) : own;
  if (!stats.isFile()) {
    throw invalidRules(path, "It is not a regular file.", "Replace it with one, or remove it.");
  }
  assertWithinLimit(path, stats.size);
  return readFileSync(path);
}

/** Undefined only when nothing is there. A link that leads nowhere is refused. */
export function readRulesBytes(path: string): Buffer | undefined {
  try {
    return readIfPresent(path);
  } catch (error) {
    const errno = errnoOf(error);
    if (errno === undefined) {
      throw error;
    }
    const fix = "Check its permissions and, if it is a link, what it leads to.";
    throw invalidRules(path, `It cannot be read (${errno}).`, fix);
  }
}

export function rulesText(path: string, bytes: Buffer): string {
  const text = textOf(bytes);
  if (text === undefined) {
    throw invalidRules(path, "It is not UTF-8 text.", "Save it with the UTF-8 encoding.");
  }
  return text;
}
