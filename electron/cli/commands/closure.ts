import { type Closure, pendingQuestions } from "../../../shared/closure.ts";
import { approveClosure } from "../../engine/api/approve-requirements.ts";
import { closureOf, openClosure } from "../../engine/api/requirements.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { canAsk } from "../ask.ts";
import { answerLines, askAnswers, pinnedAnswers } from "../closure-consent.ts";
import { type ConsentOptions, pinRequired } from "../consent.ts";
import { suggestion, usage, workspaceOf } from "../invocation.ts";
import { closureLines, partLines } from "../output/closure-text.ts";
import { section } from "../output/layout.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface ClosureOptions extends ConsentOptions {
  accept?: string[];
  dryRun?: boolean;
}

function closureJson(closure: Closure): object {
  const plugins = closure.plugins.map((plugin) => ({
    ...plugin,
    review: plugin.review && reviewJson(plugin.review),
  }));
  return { ...closure, plugins };
}

function adviceLines(closure: Closure, options: ClosureOptions): Line[] {
  if (pendingQuestions(closure).length === 0) {
    return ["", "Nothing here awaits approval."];
  }
  const command = suggestion(options, "plugin", "review", closure.root);
  return ["", "To approve, on a terminal or with --accept and each hash:", `  ${command}`];
}

function readingReport(closure: Closure, options: ClosureOptions): Report {
  return {
    json: closureJson(closure),
    lines: () => [
      ...closureLines(closure, options, (plugin) => partLines(plugin, options)),
      ...adviceLines(closure, options),
    ],
  };
}

async function approve(
  workspace: Workspace,
  name: string,
  options: ClosureOptions,
): Promise<Report> {
  const { accept, trustPublisher } = options;
  const opened = await openClosure(workspace, name);
  if (accept === undefined) {
    if (pendingQuestions(opened.closure).length === 0) {
      return readingReport(opened.closure, options);
    }
    if (!canAsk(options)) {
      const review = suggestion(options, "plugin", "review", opened.closure.root, "--dry-run");
      throw pinRequired(`\`${review}\``, "hash");
    }
    print(closureLines(opened.closure, options));
  }
  const answers = accept
    ? pinnedAnswers(opened, accept, options)
    : await askAnswers(opened, options);
  const closure = await approveClosure(workspace, name, answers, trustPublisher);
  return {
    json: closureJson(closure),
    lines: () => [
      ...section("Approved", answerLines(answers)),
      ...section("Still awaiting approval", answerLines(pendingQuestions(closure))),
      ...closureLines(closure, options),
    ],
  };
}

export async function reviewClosure(name: string, options: ClosureOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  if (options.json && options.accept !== undefined) {
    throw usage("With --json, this review only reads.", "Leave out --json to approve.");
  }
  if (options.json || options.dryRun) {
    return readingReport(await closureOf(workspace, name), options);
  }
  return journalRefusals(workspace, "approve", () => approve(workspace, name, options));
}
