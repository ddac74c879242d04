import type { PlanAction, PlanStep } from "../../../../shared/delivery.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { hintText, suggest } from "../../../../shared/hint.ts";
import { refKey, type Status } from "../../../../shared/workspace.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { syncIfLinked } from "../../delivery/sync.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { listExtensions } from "../../trust/list.ts";
import type { Verdict } from "./verdict.ts";

const MAX_LINES = 20;
const DRIFTED: Status[] = ["changed", "invalid", "missing"];

const NEWS: Partial<Record<PlanAction, string>> = {
  remove: "was withdrawn",
  repair: "was edited or gone, and has been put back as approved",
  conflict: "is in the way of an approved delivery, and was left as it is",
};

const ADVICE = hintText(
  suggest(
    "Anything already loaded from these may not be what was approved: do not rely on it, and tell " +
      "the user. A restart of the agent loads them afresh. Find out more.",
    "doctor",
  ),
);

function stepLines({ action, kind, path }: PlanStep): string[] {
  const news = NEWS[action];
  return news === undefined || kind === "exclude" ? [] : [`${path} ${news}.`];
}

async function extensionLines(workspace: Workspace): Promise<string[]> {
  const ledger = readLedger(workspace);
  return (await listExtensions(workspace, ledger))
    .filter((row) => DRIFTED.includes(row.status) && ledger.records.get(ledgerKey(row))?.enabled)
    .map((row) => `${refKey(row)} is ${row.status}, and so out of service.`);
}

/** Catches drift that came while the app was closed. Silent when there is none. */
export async function checkAtStart(workspace: Workspace): Promise<Verdict> {
  let lines: string[];
  try {
    const plan = await syncIfLinked(workspace);
    lines = [...(await extensionLines(workspace)), ...(plan?.steps.flatMap(stepLines) ?? [])];
  } catch (error) {
    const { message, hint } = toFailure(error);
    lines = [`The check could not be finished. ${message} ${hintText(hint)}`];
  }
  if (lines.length === 0) {
    return {};
  }
  const more = lines.length > MAX_LINES ? [`And ${lines.length - MAX_LINES} more.`] : [];
  const items = [...lines.slice(0, MAX_LINES), ...more].map((line) => `- ${revealOnOneLine(line)}`);
  const message = ["Plugseal checked this agent's extensions:", ...items].join("\n");
  return { message, context: `${message}\n${ADVICE}` };
}
