import type { ExtensionRef } from "../../../../shared/extension.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Transaction } from "../change/transaction.ts";
import { ledgerKey } from "../ledger.ts";
import { readVault, replaceVault } from "./vault-file.ts";
import type { VaultEntry } from "./vault-schema.ts";

/** Deletes an extension's values, or the chosen ones, and says how many. It needs no key. */
export async function forgetCredentials(
  transaction: Transaction,
  ref: ExtensionRef,
  chosen: (entry: VaultEntry) => boolean = () => true,
): Promise<number> {
  const extension = ledgerKey(ref);
  const goes = (entry: VaultEntry): boolean => entry.extension === extension && chosen(entry);
  // A skill has no servers.
  const entries = ref.kind === "plugin" ? readVault(transaction.workspace) : [];
  const forgotten = entries.filter(goes);
  if (forgotten.length > 0) {
    const kept = entries.filter((entry) => !goes(entry));
    await replaceVault(transaction, kept);
  }
  for (const { server, field } of forgotten) {
    const detail = { extension: refKey(ref), boundary: `mcp:${server}`, field };
    transaction.journal.push({ kind: "credential-cleared", detail });
  }
  return forgotten.length;
}
