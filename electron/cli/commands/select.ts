import * as selection from "../../engine/api/select.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { selectionLines } from "../output/selection-text.ts";
import type { Report } from "../report.ts";

interface DeclineOptions extends GlobalOptions {
  ruleId: string;
  reason: string;
}

function reportOf(decided: selection.Decided, outcome: string): Report {
  return { json: decided, lines: () => [outcome, ...selectionLines(decided.standing)] };
}

export async function select(name: string, options: GlobalOptions): Promise<Report> {
  const decided = await selection.select(workspaceOf(options), name);
  return reportOf(decided, `Selected ${decided.id}. That approves nothing.`);
}

export async function unselect(name: string, options: GlobalOptions): Promise<Report> {
  const decided = await selection.unselect(workspaceOf(options), name);
  const { id, changed } = decided;
  const outcome = changed ? `Dropped your selection of ${id}.` : `You had not selected ${id}.`;
  return reportOf(decided, outcome);
}

export async function decline(name: string, options: DeclineOptions): Promise<Report> {
  const decided = await selection.decline(workspaceOf(options), name, options);
  return reportOf(decided, `Declined ${decided.id}.`);
}

export async function undecline(name: string, options: GlobalOptions): Promise<Report> {
  const decided = await selection.undecline(workspaceOf(options), name);
  const { id, changed } = decided;
  return reportOf(decided, changed ? `${id} is no longer declined.` : `${id} was not declined.`);
}
