import { commandLine } from "../../../shared/command-line.ts";
import { OPTIONS_OWNER } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { CredentialStatus } from "../../../shared/runtime.ts";
import { refKey } from "../../../shared/workspace.ts";
import { textOf } from "../base/snapshot/text.ts";
import type { Workspace } from "../base/workspace.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import { ledgerKey } from "../state/ledger.ts";
import { encrypt } from "../state/vault/cipher.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { assertOpens, keyForSaving } from "../state/vault/key.ts";
import { assertValue, MAX_VALUE_BYTES, valueTooLong } from "../state/vault/value.ts";
import { readAllVaults, readVault, replaceVault, sameAddress } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { addressesOf, credentialOwners, savedFor } from "../trust/credentials.ts";
import { slotNamed } from "../trust/find.ts";
import { chosenValue } from "../trust/settings.ts";
import { transact } from "./transact.ts";

interface Declared extends CredentialStatus {
  /** Where its value may be saved. An option has one value, whichever servers use it. */
  addresses: string[];
  isListed: boolean;
}

async function declaredFields(workspace: Workspace, slot: Slot): Promise<Declared[]> {
  const content = await openInstalled(workspace, slot);
  const vault = readVault(workspace);
  return credentialOwners(content).flatMap(({ name: server, credentials }) => {
    const saved = savedFor(vault, { ...slot, content }, server);
    return credentials.map((field) => {
      const { name, option, secret } = field;
      const addresses = option === undefined ? [server] : addressesOf(content, option);
      const isSetting = option !== undefined && !secret;
      const isRepeated = server === OPTIONS_OWNER && addresses[0] !== server;
      const set =
        saved.has(name) || chosenValue({ content, record: slot.record }, option) !== undefined;
      const isListed = isSetting ? saved.has(name) : !isRepeated;
      return { ...field, server, set, addresses, isListed };
    });
  });
}

function listed(fields: Declared[]): CredentialStatus[] {
  return fields
    .filter(({ isListed }) => isListed)
    .map(({ addresses: _, isListed: __, ...status }) => status);
}

async function requireDeclared(
  workspace: Workspace,
  slot: Slot,
  server: string,
  field: string,
): Promise<Declared> {
  const fields = await declaredFields(workspace, slot);
  const found = fields.find((each) => each.server === server && each.name === field);
  if (found !== undefined) {
    return found;
  }
  // What was asked for is not repeated, since a slip such as TOKEN=value puts the secret there.
  const names = listed(fields)
    .map((each) => commandLine([each.server, each.name]))
    .join(", ");
  throw new Refusal(
    "not-found",
    `${slot.id} declares no such server and field.`,
    names !== "" ? `Name one of these: ${names}` : "It takes no credentials.",
  ).about({ extension: refKey(slot) });
}

/** The fields that the installed bytes declare. It needs no key. */
export async function listCredentials(
  workspace: Workspace,
  name: string,
): Promise<CredentialStatus[]> {
  return listed(await declaredFields(workspace, slotNamed(workspace, name)));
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
  const { home, firstRoot } = workspace;
  const slot = slotNamed(workspace, name);
  await requireDeclared(workspace, slot, server, field);
  try {
    assertValue(value);
    // Before the lock is taken, because the keyring may wait for a person.
    const key = await keyForSaving(home);
    await transact(workspace, async (transaction) => {
      const current = slotNamed(workspace, refKey(slot), transaction.ledger);
      const { addresses } = await requireDeclared(workspace, current, server, field);
      assertOpens(home, key, readAllVaults(home));

      const address = { extension: ledgerKey(slot), server, field };
      const encrypted = encrypt(key.bytes, firstRoot, address, value);
      const others = readVault(workspace).filter(
        (entry) => !addresses.some((each) => sameAddress(entry, { ...address, server: each })),
      );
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
    const slot = slotNamed(workspace, name, transaction.ledger);
    const { addresses } = await requireDeclared(workspace, slot, server, field).catch(() => ({
      addresses: [server],
    }));
    const chosen = (entry: VaultEntry): boolean =>
      addresses.includes(entry.server) && entry.field === field;
    if ((await forgetCredentials(transaction, slot, chosen)) === 0) {
      await requireDeclared(workspace, slot, server, field);
    }
  });
}

const MAX_INPUT_BYTES = MAX_VALUE_BYTES + Buffer.byteLength("\ufeff\r\n");

/** All of standard input, less a BOM and the one line ending that `echo` or an editor adds. */
export async function readPipedSecret(input: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) {
      throw valueTooLong();
    }
  }
  const text = textOf(Buffer.concat(chunks));
  if (text === undefined) {
    const message = "Standard input is not UTF-8 text, or holds a NUL. Nothing was saved.";
    throw new Refusal("invalid-input", message, "Save the value with the UTF-8 encoding.");
  }
  return text.replace(/\r?\n$/, "");
}

/** The value is asked for only once the field is known to exist. */
export function enterCredential(
  workspace: Workspace,
  { name, server, field }: Record<"name" | "server" | "field", string>,
  read: (field: CredentialStatus) => Promise<string>,
): Promise<void> {
  return journalRefusals(workspace, "credentials set", async () => {
    const declared = await requireDeclared(workspace, slotNamed(workspace, name), server, field);
    await setCredential(workspace, name, server, field, await read(declared));
  });
}
