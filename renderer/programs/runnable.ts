import type { Contribution } from "../../shared/extension.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { ProgramCommand, ProgramTool } from "../../shared/program.ts";
import type { Review } from "../../shared/review.ts";

export type Runnable = ProgramCommand | ProgramTool;

export type Invocation = CallInput<"runProgram">["invocation"];

/** What was typed into each field, by its place in the form. */
export type Answers = Record<number, string>;

export function isRunnable(contribution: Contribution): contribution is Runnable {
  return contribution.kind === "program-command" || contribution.kind === "program-tool";
}

export function hasLocalTools({ contributions }: Review): boolean {
  return contributions.some(({ kind }) => kind === "local-tool");
}

export function hasAnythingToRun(review: Review): boolean {
  const isModule = review.program?.type === "module";
  return isModule || hasLocalTools(review) || review.contributions.some(isRunnable);
}

/** Arguments go by position, so an empty one before a filled one still takes its place. */
export function wordsOf({ args }: ProgramCommand, answers: Answers): string[] {
  const given = args.findLastIndex((_argument, index) => Boolean(answers[index])) + 1;
  return args.slice(0, given).map((argument, index) => answers[index] || (argument.default ?? ""));
}
