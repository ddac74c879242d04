import { createInterface } from "node:readline";
import { Refusal, type RefusalSubject } from "../../shared/failure.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { GlobalOptions } from "./invocation.ts";

export function canAsk(options: GlobalOptions): boolean {
  return !options.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** What is typed in answer. Empty for the end of input and for Ctrl+C. */
export async function prompt(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question(`\n${revealOnOneLine(question)} [y/N] `, resolve);
  });
  terminal.close();
  return answer.trim();
}

export function isYes(answer: string): boolean {
  return /^y(es)?$/i.test(answer);
}

/** Anything but a yes is a no. */
export async function ask(question: string): Promise<boolean> {
  return isYes(await prompt(question));
}

export function declined(subject: RefusalSubject): Refusal {
  return new Refusal("declined", "You did not say yes.", "Nothing was changed.").about(subject);
}

export async function requireYes(question: string, subject: RefusalSubject = {}): Promise<void> {
  if (!(await ask(question))) {
    throw declined(subject);
  }
}
