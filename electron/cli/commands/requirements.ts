import { pendingQuestions, type Requirements } from "../../../shared/requirements.ts";
import { approveRequirements } from "../../engine/api/approve-requirements.ts";
import { openRequirements, reviewRequirements } from "../../engine/api/requirements.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { canAsk } from "../ask.ts";
import { type ConsentOptions, pinRequired } from "../consent.ts";
import { suggestion, usage, workspaceOf } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { partLines, requirementsLines } from "../output/requirements-text.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { answerLines, askAnswers, pinnedAnswers } from "../requirements-consent.ts";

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

async function approve(
  workspace: Workspace,
  name: string,
  options: RequirementsOptions,
): Promise<Report> {
  const { accept, trustPublisher } = options;
  const opened = await openRequirements(workspace, name);
  if (accept === undefined) {
    if (pendingQuestions(opened.requirements).length === 0) {
      return readingReport(opened.requirements, options);
    }
    if (!canAsk(options)) {
      const review = suggestion(options, "plugin", "review", opened.requirements.root, "--dry-run");
      throw pinRequired(`\`${review}\``, "hash");
    }
    print(requirementsLines(opened.requirements, options));
  }
  const answers = accept
    ? pinnedAnswers(opened, accept, options)
    : await askAnswers(opened, options);
  const requirements = await approveRequirements(workspace, name, answers, trustPublisher);
  return {
    json: requirementsJson(requirements),
    lines: () => [
      ...section("Approved", answerLines(answers)),
      ...section("Still awaiting approval", answerLines(pendingQuestions(requirements))),
      ...requirementsLines(requirements, options),
    ],
  };
}

export async function reviewWithRequirements(
  name: string,
  options: RequirementsOptions,
): Promise<Report> {
  const workspace = workspaceOf(options);
  if (options.json && options.accept !== undefined) {
    throw usage("With --json, this review only reads.", "Leave out --json to approve.");
  }
  if (options.json || options.dryRun) {
    return readingReport(await reviewRequirements(workspace, name), options);
  }
  return journalRefusals(workspace, "approve", () => approve(workspace, name, options));
}
