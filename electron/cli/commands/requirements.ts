import {
  type PartAnswer,
  pendingQuestions,
  type Requirements,
} from "../../../shared/requirements.ts";
import { commit, type Proposal, propose, type Yes } from "../../engine/api/decide.ts";
import { assertCanAsk, type ConsentOptions } from "../consent.ts";
import { suggestion, usage } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { partLines, requirementsLines } from "../output/requirements-text.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { answerLines, answerTo, askAnswers } from "../requirements-consent.ts";
import { contextOf } from "../source.ts";

interface RequirementsOptions extends ConsentOptions {
  accept?: string[];
  dryRun?: boolean;
}

function requirementsJson(requirements: Requirements): object {
  const plugins = requirements.plugins.map((plugin) => ({
    ...plugin,
    review: plugin.review && reviewJson(plugin.review),
  }));
  return { ...requirements, plugins };
}

function adviceLines(requirements: Requirements, options: RequirementsOptions): Line[] {
  if (pendingQuestions(requirements).length === 0) {
    return ["", "Nothing here awaits approval."];
  }
  const command = suggestion(options, "plugin", "review", requirements.root);
  return ["", "To approve, on a terminal or with --accept and each hash:", `  ${command}`];
}

function readingReport(requirements: Requirements, options: RequirementsOptions): Report {
  return {
    json: requirementsJson(requirements),
    lines: () => [
      ...requirementsLines(requirements, options, (plugin) => partLines(plugin, options)),
      ...adviceLines(requirements, options),
    ],
  };
}

function approve(
  proposal: Proposal<"requirements">,
  options: RequirementsOptions,
): Promise<Report> {
  const { accept, trustPublisher: publishers } = options;
  let answers: PartAnswer[] = [];
  async function ask(): Promise<Yes<"requirements">> {
    if (accept === undefined) {
      assertCanAsk(options, ["plugin", "review", proposal.requirements.root, "--dry-run"], "hash");
      print(requirementsLines(proposal.requirements, options));
    }
    answers = accept
      ? proposal.questionsWith(accept).map((question) => answerTo(question, options))
      : await askAnswers(proposal, options);
    return { answers, publishers };
  }
  return commit(proposal, { ask }).then((requirements) => ({
    json: requirementsJson(requirements),
    lines: () => [
      ...section("Approved", answerLines(answers)),
      ...section("Still awaiting approval", answerLines(pendingQuestions(requirements))),
      ...requirementsLines(requirements, options),
    ],
  }));
}

export async function reviewWithRequirements(
  name: string,
  options: RequirementsOptions,
): Promise<Report> {
  if (options.json && options.accept !== undefined) {
    throw usage("With --json, this review only reads.", "Leave out --json to approve.");
  }
  const onlyReads = Boolean(options.json || options.dryRun);
  const proposal = await propose(contextOf(options, onlyReads), "requirements", name);
  const isSettled =
    options.accept === undefined && pendingQuestions(proposal.requirements).length === 0;
  return onlyReads || isSettled
    ? readingReport(proposal.requirements, options)
    : approve(proposal, options);
}
