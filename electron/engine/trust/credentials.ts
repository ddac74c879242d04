import { commandLine } from "../../../shared/command-line.ts";
import type { ExtensionRef, McpContribution } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { CredentialStatus } from "../../../shared/runtime.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { transact } from "../state/change/transaction.ts";
import { type Ledger, ledgerKey, readLedger } from "../state/ledger.ts";
import { decrypt, encrypt } from "../state/vault/cipher.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { assertOpens, keyForReading, keyForSaving } from "../state/vault/key.ts";
import { assertValue } from "../state/vault/value.ts";
import { readAllVaults, readVault, replaceVault, sameAddress } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { type Approved, type Sealed, type Server, serversOf } from "./approved.ts";
import { SlotIndex } from "./find.ts";

function slotOf(workspace: Workspace, name: string, ledger: Ledger = readLedger(workspace)): Slot {
  return new SlotIndex(workspace, ledger).require(name);
}

/** One server's entries, by field. */
function savedFor(vault: VaultEntry[], ref: ExtensionRef, server: string): Map<string, VaultEntry> {
  const extension = ledgerKey(ref);
  const own = vault.filter((entry) => entry.extension === extension && entry.server === server);
  return new Map(own.map((entry) => [entry.field, entry]));
}

async function declaredFields(workspace: Workspace, slot: Slot): Promise<CredentialStatus[]> {
  const servers = serversOf(await openInstalled(workspace, slot));
  const vault = readVault(workspace);
  return servers.flatMap(({ name: server, credentials }) => {
    const saved = savedFor(vault, slot, server);
    return credentials.map((field) => ({ ...field, server, set: saved.has(field.name) }));
  });
}

async function requireDeclared(
  workspace: Workspace,
  slot: Slot,
  server: string,
  field: string,
): Promise<CredentialStatus> {
  const fields = await declaredFields(workspace, slot);
  const found = fields.find((each) => each.server === server && each.name === field);
  if (found !== undefined) {
    return found;
  }
  // What was asked for is not repeated, since a slip such as TOKEN=value puts the secret there.
  const names = fields.map((each) => commandLine([each.server, each.name])).join(", ");
  throw new Refusal(
    "not-found",
    `${slot.id} declares no such server and field.`,
    fields.length > 0 ? `Name one of these: ${names}` : "It takes no credentials.",
  ).about({ extension: refKey(slot) });
}

/** The fields that the installed bytes declare. It needs no key. */
export async function listCredentials(
  workspace: Workspace,
  name: string,
): Promise<CredentialStatus[]> {
  return declaredFields(workspace, slotOf(workspace, name));
}

export async function requireCredential(
  workspace: Workspace,
  name: string,
  server: string,
  field: string,
): Promise<CredentialStatus> {
  return requireDeclared(workspace, slotOf(workspace, name), server, field);
}

function notSaved(error: unknown, field: string, slot: Slot): unknown {
  if (!(error instanceof Refusal)) {
    return error;
  }
  const message = `${field} was not saved. ${error.message}`;
  return new Refusal(error.code, message, error.hint).about({ extension: refKey(slot) });
}

export async function setCredential(
  workspace: Workspace,
  name: string,
  server: string,
  field: string,
  value: string,
): Promise<void> {
  const { home, root } = workspace;
  const slot = slotOf(workspace, name);
  await requireDeclared(workspace, slot, server, field);
  try {
    assertValue(value);
    // Before the lock is taken, because the keyring may wait for a person.
    const key = await keyForSaving(home);
    await transact(workspace, async (transaction) => {
      const current = slotOf(workspace, refKey(slot), transaction.ledger);
      await requireDeclared(workspace, current, server, field);
      assertOpens(home, key, readAllVaults(home));

      const address = { extension: ledgerKey(slot), server, field };
      const encrypted = encrypt(key.bytes, root, address, value);
      const others = readVault(workspace).filter((entry) => !sameAddress(entry, address));
      await replaceVault(transaction, [...others, { ...address, keyId: key.id, encrypted }]);
      const detail = { extension: refKey(slot), boundary: `mcp:${server}`, field };
      transaction.journal.push({ kind: "credential-set", detail });
    });
  } catch (error) {
    throw notSaved(error, field, slot);
  }
}

/** Needs no key, and also takes a field that an update has dropped. */
export function clearCredential(
  workspace: Workspace,
  name: string,
  server: string,
  field: string,
): Promise<void> {
  return transact(workspace, async (transaction) => {
    const slot = slotOf(workspace, name, transaction.ledger);
    const chosen = (entry: VaultEntry): boolean => entry.server === server && entry.field === field;
    if ((await forgetCredentials(transaction, slot, chosen)) === 0) {
      await requireDeclared(workspace, slot, server, field);
    }
  });
}

function setCommand(sealed: Sealed, server: string, field: string): string {
  const { personal, root } = sealed.workspace;
  const words = ["plugseal", "credentials", "set", refKey(sealed), server, field];
  return commandLine([...words, ...(personal ? ["--global"] : ["-C", root])]);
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
      `Enter it on the plugin's page, or run: ${setCommand(sealed, server, first.name)}`,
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
      `Enter the value again: ${setCommand(sealed, server, field)}`,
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
