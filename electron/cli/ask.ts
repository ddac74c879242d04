import { createInterface } from "node:readline";
import { Refusal, type RefusalSubject } from "../../shared/failure.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { GlobalOptions } from "./invocation.ts";

export function canAsk(options: GlobalOptions): boolean {
  return !options.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Anything but a yes is a no, the end of input and Ctrl+C included. */
export async function ask(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question(`\n${revealOnOneLine(question)} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function requireYes(question: string, subject: RefusalSubject = {}): Promise<void> {
  if (!(await ask(question))) {
    throw new Refusal("declined", "You did not say yes.", "Nothing was changed.").about(subject);
  }
}
