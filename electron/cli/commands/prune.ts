import { type Clutter, describeClutter, isTidy } from "../../../shared/clutter.ts";
import { Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { canAsk, requireYes } from "../ask.ts";
import { type GlobalOptions, usage } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface PruneOptions extends GlobalOptions {
  olderThan: string;
  dryRun?: boolean;
  yes?: boolean;
}

function trashLines({ trash }: Clutter): Line[] {
  return columns(trash.map((each) => [each.entry, refKey(each), each.trashedAt, each.workspace]));
}

async function confirm(clutter: Clutter, options: PruneOptions): Promise<true> {
  if (!canAsk(options)) {
    const message = "There is no terminal to confirm the deletion on.";
    const hint = "See what would go with --dry-run, then repeat this command with -y.";
    throw new Refusal("approval-required", message, hint);
  }
  print(trashLines(clutter));
  await requireYes(`Delete ${describeClutter(clutter)} for good?`);
  return true;
}

export async function pruneHome(options: PruneOptions): Promise<Report> {
  if (!/^\d+$/.test(options.olderThan)) {
    throw usage("--older-than takes a whole number of days.", "Use 0 to empty the trash.");
  }
  const days = Number(options.olderThan);
  const proposal = await propose(contextOf(options), "prune", days);
  const found = proposal.clutter;
  if (isTidy(found)) {
    const line = `Every sealed copy is in use, and no trash or download is older than ${count(days, "day")}.`;
    return { json: { deleted: false, ...found }, lines: () => [line] };
  }
  if (options.dryRun) {
    return {
      json: { deleted: false, ...found },
      lines: () => [...trashLines(found), `This would delete ${describeClutter(found)}.`],
    };
  }
  const deleted = await commit(
    proposal,
    options.yes ? { pinned: true } : { ask: () => confirm(found, options) },
  );
  return {
    json: { deleted: true, ...deleted },
    lines: () => [`Deleted ${describeClutter(deleted)}.`],
  };
}
