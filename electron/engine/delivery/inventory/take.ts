import type { TrashEntry } from "../../../../shared/workspace.ts";
import { takeEntry } from "../../base/config/entry.ts";
import { swapConfig } from "../../base/config/file.ts";
import type { Undo } from "../../state/change/log.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { toolRulesIn } from "../tool-rules.ts";
import type { EntryPlace, Holder } from "./original.ts";
import { takePlugin } from "./take-plugin.ts";
import { removeLink, trashFolder } from "./take-skill.ts";

/** The old text is kept only in memory, because it may hold secrets. */
async function removeEntry(
  { workspace }: Transaction,
  { type, path: file, key, text }: Holder & EntryPlace,
): Promise<Undo> {
  const rest = takeEntry(text, { type, path: key, file });
  // At home a linked config is the user's dotfile. In a project it may have come with a clone.
  const options = { followLink: workspace.personal };
  await swapConfig(file, text, rest, options);
  return () => swapConfig(file, rest, text, options);
}

/** For the entry that takes this one's place, which is written once the server is approved. */
function keepToolRules(record: LedgerRecord, { agents, toolRules }: Holder & EntryPlace): void {
  for (const agent of agents) {
    const rules = toolRulesIn(toolRules, [agent]);
    if (Object.keys(rules).length > 0) {
      record.toolRules = { ...record.toolRules, [agent]: rules };
    }
  }
}

/** Takes an original away from the agents, for what `record` stands for. Without a commit, it is put back. */
export async function takeOriginal(
  transaction: Transaction,
  holders: Holder[],
  record: LedgerRecord,
): Promise<TrashEntry[]> {
  const trash: TrashEntry[] = [];
  for (const holder of holders) {
    if (holder.type === "folder") {
      trash.push(await trashFolder(transaction, record, holder.path));
    } else if (holder.type === "link") {
      removeLink(transaction, record, holder.path);
    } else if (holder.type === "plugin") {
      const from = await takePlugin(transaction, record.id, holder);
      record.adoptedFrom = [...(record.adoptedFrom ?? []), from];
    } else {
      keepToolRules(record, holder);
      await transaction.log.unlogged(() => removeEntry(transaction, holder));
    }
  }
  return trash;
}
