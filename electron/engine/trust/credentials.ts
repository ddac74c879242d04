import { giveCredential } from "../../../shared/common-hints.ts";
import type { ExtensionRef, McpContribution } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { ledgerKey } from "../state/ledger.ts";
import { decrypt } from "../state/vault/cipher.ts";
import { keyForReading } from "../state/vault/key.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import type { Approved, Sealed, Server } from "./approved.ts";

/** One server's entries, by field. */
export function savedFor(
  vault: VaultEntry[],
  ref: ExtensionRef,
  server: string,
): Map<string, VaultEntry> {
  const extension = ledgerKey(ref);
  const own = vault.filter((entry) => entry.extension === extension && entry.server === server);
  return new Map(own.map((entry) => [entry.field, entry]));
}

/** The saved entries of the fields that a server declares. Refuses if a required one is unset. */
export function requireSaved(sealed: Sealed, contribution: McpContribution): VaultEntry[] {
  const { name: server, credentials: fields } = contribution;
  const vault = fields.length > 0 ? readVault(sealed.workspace) : [];
  const saved = savedFor(vault, sealed, server);
  const unset = fields.filter(({ name, required }) => required && !saved.has(name));
  const [first] = unset;
  if (first !== undefined) {
    const names = unset.map(({ name }) => name).join(", ");
    throw new Refusal(
      "credential-missing",
      `The server ${server} of ${sealed.id} needs a value for ${names}.`,
      giveCredential(sealed, server, first.name),
    ).about({ extension: refKey(sealed), boundary: `mcp:${server}` });
  }
  return fields.flatMap(({ name }) => saved.get(name) ?? []);
}

function decryptEntry(sealed: Sealed, key: Buffer, entry: VaultEntry): string {
  const { server, field, encrypted } = entry;
  const value = decrypt(key, sealed.workspace.root, entry, encrypted);
  if (value === undefined) {
    throw new Refusal(
      "state-unreadable",
      `The saved ${field} of ${sealed.id} is damaged, though the key is the right one.`,
      giveCredential(sealed, server, field),
    ).about({ extension: refKey(sealed), boundary: `mcp:${server}` });
  }
  return value;
}

/** The values by field name. The key is fetched only when there is one to decrypt. */
export async function credentialsFor(server: Approved<Server>): Promise<Record<string, string>> {
  const { sealed, contribution } = server;
  const entries = requireSaved(sealed, contribution);
  if (entries.length === 0) {
    return {};
  }
  const key = await keyForReading(sealed.workspace.home, entries);
  return Object.fromEntries(
    entries.map((entry) => [entry.field, decryptEntry(sealed, key.bytes, entry)]),
  );
}

/** Differs once one of a server's values is saved or cleared. Needs no key, and reveals no value. */
export function credentialsStamp({ sealed, contribution }: Server): string {
  const entries = contribution.credentials.length > 0 ? readVault(sealed.workspace) : [];
  return JSON.stringify([...savedFor(entries, sealed, contribution.name).values()]);
}
