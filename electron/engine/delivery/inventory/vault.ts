import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { encrypt } from "../../state/vault/cipher.ts";
import { assertOpens, keyForSaving, type VaultKey } from "../../state/vault/key.ts";
import { assertValue } from "../../state/vault/value.ts";
import { readAllVaults, readVault, replaceVault } from "../../state/vault/vault-file.ts";
import type { Original } from "./original.ts";

/** Call it before the lock is taken, because the keyring may wait for a person. */
export function keyForSecrets(home: string, verb: string = "adopted"): Promise<VaultKey> {
  return keyForSaving(home).catch((error: unknown) => {
    if (error instanceof Refusal) {
      const message = `Nothing was ${verb}, because its secrets cannot be saved. ${error.message}`;
      throw new Refusal(error.code, message, error.hint);
    }
    throw error;
  });
}

/** For a plugin that was placed just now, and so has no values yet. */
export async function saveSecrets(
  transaction: Transaction,
  key: VaultKey,
  plugin: ExtensionRef,
  { name, values, owners }: Pick<Original, "name" | "values" | "owners">,
): Promise<void> {
  const { workspace, journal } = transaction;
  assertOpens(workspace.home, key, readAllVaults(workspace.home));
  const entries = readVault(workspace);
  for (const [field, value] of values) {
    assertValue(value);
    const server = owners?.get(field) ?? name;
    const address = { extension: ledgerKey(plugin), server, field };
    const encrypted = encrypt(key.bytes, workspace.firstRoot, address, value);
    entries.push({ ...address, keyId: key.id, encrypted });
    const detail = { extension: refKey(plugin), boundary: `mcp:${server}`, field };
    journal.push({ kind: "credential-set", detail });
  }
  await replaceVault(transaction, entries);
}
