import { createInterface } from "node:readline";
import { Refusal, type RefusalSubject } from "../../shared/failure.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { GlobalOptions } from "./invocation.ts";

export function canAsk(options: GlobalOptions): boolean {
  return !options.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** What is typed in answer. Undefined for the end of input and for Ctrl+C. */
export async function readAnswer(question: string, choices: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once("close", () => resolve(undefined));
    terminal.question(`\n${revealOnOneLine(question)} ${choices} `, resolve);
  });
  terminal.close();
  return answer?.trim();
}

/** For a question to which no answer is a no. */
export async function prompt(question: string): Promise<string> {
  return (await readAnswer(question, "[y/N]")) ?? "";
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
