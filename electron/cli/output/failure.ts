import { type Failure, type Problem, problemPlace } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { advice } from "./hints.ts";
import { indented } from "./layout.ts";
import { type Line, styled } from "./terminal.ts";

export function problemLines(problems: Problem[]): Line[] {
  return problems.flatMap((problem) => [
    [styled("bold", `${problemPlace(problem)}: `), problem.message],
    ["  ", styled("dim", "Fix: "), advice(problem.fix)],
  ]);
}

export function failureLines({ code, message, hint, problems }: Failure): Line[] {
  const label = styled("red", "Error: ");
  const tag = styled("dim", ` (${code})`);
  if (problems !== undefined) {
    return [[label, count(problems.length, "problem"), tag], ...indented(problemLines(problems))];
  }
  return [[label, message, tag], advice(hint)];
}
