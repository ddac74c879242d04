import { commandLine } from "../../../shared/command-line.ts";
import { Refusal } from "../../../shared/failure.ts";
import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  CAPABILITIES,
  OPERATION_TYPES,
  type RulesEdit,
  VERDICTS,
} from "../../../shared/permissions.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { explain, permissionsOverview, revokeRules } from "../../engine/api/permissions.ts";
import { canAsk, requireYes } from "../ask.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { quoted, section } from "../output/layout.ts";
import { decisionLines, overviewLines, pendingLines } from "../output/permissions-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface EditOptions extends GlobalOptions {
  pattern?: string;
}

interface ApproveOptions extends GlobalOptions {
  accept?: string;
}

function oneOf<Choice extends string>(given: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === given);
  if (choice === undefined) {
    throw usage(`"${given}" is not a choice here.`, `Use one of ${choices.join(", ")}.`);
  }
  return choice;
}

export async function list(options: GlobalOptions): Promise<Report> {
  const overview = permissionsOverview(workspaceOf(options));
  const hint = "Repair the files that are named above.";
  const broken = new Refusal("state-unreadable", "A rules file cannot be read.", hint);
  const error = overview.problems.length > 0 ? broken.toFailure() : undefined;
  return { json: overview, lines: () => overviewLines(overview), error };
}

export async function check(
  type: string,
  words: string[],
  options: GlobalOptions,
): Promise<Report> {
  // One word is a whole command line. Several have lost their quotes to the user's shell.
  const subject = type === "bash" && words.length > 1 ? commandLine(words) : words.join(" ");
  const query = { type: oneOf(type, OPERATION_TYPES), subject };
  const decision = await explain(workspaceOf(options), query);
  return { json: decision, lines: () => decisionLines(decision) };
}

function editOf(given: string, value: string | undefined, pattern: string | undefined): RulesEdit {
  const key = oneOf(given, [...CAPABILITIES, "approval_policy", "sandbox_mode"] as const);
  const choose = <Choice extends string>(choices: readonly Choice[]): Choice | undefined =>
    value === undefined ? undefined : oneOf(value, choices);
  if (key !== "approval_policy" && key !== "sandbox_mode") {
    return { key, pattern, value: choose(VERDICTS) };
  }
  if (pattern !== undefined) {
    throw usage(`${key} takes no pattern.`, "Leave --pattern out.");
  }
  return key === "sandbox_mode"
    ? { key, value: choose(ACCESS_MODES) }
    : { key, value: choose(APPROVAL_POLICIES) };
}

export async function set(
  key: string,
  value: string | undefined,
  options: EditOptions,
): Promise<Report> {
  // The command spells the whole change out, which is its confirmation.
  const edit = editOf(key, value, options.pattern);
  const effect = await commit(await propose(contextOf(options), "editRules", edit), {
    pinned: true,
  });
  return {
    json: effect,
    lines: () => [[styled("green", "Saved"), ` ${effect.file}. ${effect.summary}`]],
  };
}

export function unset(key: string, options: EditOptions): Promise<Report> {
  return set(key, undefined, options);
}

export async function approve(file: string, options: ApproveOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "approveRules", file);
  async function ask(): Promise<string> {
    if (!canAsk(options)) {
      throw pinRequired(`the file and \`${suggestion(options, "permissions")}\``);
    }
    const review = proposal.show();
    print([...quoted(review.text), ...section("What approving it loosens", pendingLines(review))]);
    await requireYes(`Let ${review.name} loosen your rules in ${proposal.workspace.name}?`);
    return review.digest;
  }
  const { accept: pinned } = options;
  const { name, digest } = await commit(proposal, pinned === undefined ? { ask } : { pinned });
  return {
    json: { file: name, digest, approved: true },
    lines: () => [[styled("green", "Approved"), ` ${name}, for as long as it is unchanged.`]],
  };
}

export async function revoke(file: string, options: GlobalOptions): Promise<Report> {
  const name = await revokeRules(workspaceOf(options), file);
  return {
    json: { file: name, approved: false },
    lines: () => [[styled("green", "Revoked"), ` ${name}. It now only tightens your rules.`]],
  };
}
