import { createHmac, randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { Refusal } from "../../../../shared/failure.ts";
import { withLock } from "../../base/files/lock.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import { readFromKeyring, writeToKeyring } from "./keyring.ts";
import { readAllVaults, vaultFolder } from "./vault-file.ts";
import type { VaultEntry } from "./vault-schema.ts";

const KEY_BYTES = 32;
const BASE64_KEY = /^[A-Za-z0-9+/]{43}=?$/;

export interface VaultKey {
  bytes: Buffer;
  id: string;
  source: "PLUGSEAL_VAULT_KEY" | "the system keyring";
}

function keyFrom(base64: string, source: VaultKey["source"]): VaultKey {
  const bytes = Buffer.from(base64, "base64");
  const id = createHmac("sha256", bytes).update("plugseal key id").digest("hex").slice(0, 16);
  return { bytes, id, source };
}

function accountOf(home: string): string {
  return ifPresent(() => realpathSync.native(home)) ?? home;
}

function keyInEnvironment(): VaultKey | undefined {
  const text = process.env.PLUGSEAL_VAULT_KEY?.trim();
  if (!text) {
    return undefined;
  }
  if (!BASE64_KEY.test(text)) {
    throw new Refusal(
      "invalid-key",
      `PLUGSEAL_VAULT_KEY is not the base64 of ${KEY_BYTES} bytes.`,
      "Make a key with `openssl rand -base64 32`, or unset it to use the system keyring.",
    );
  }
  return keyFrom(text, "PLUGSEAL_VAULT_KEY");
}

async function keyInKeyring(home: string): Promise<VaultKey | undefined> {
  const account = accountOf(home);
  const text = await readFromKeyring(account);
  if (text !== undefined && !BASE64_KEY.test(text)) {
    throw new Refusal(
      "vault-locked",
      `The keyring's entry Plugseal/${account} is not a key. It was left as it is.`,
      "Restore that entry from a backup, or delete it in your keyring's manager.",
    );
  }
  return text === undefined ? undefined : keyFrom(text, "the system keyring");
}

/** Undefined when the keyring answers, and holds no key for this home. */
export async function findKey(home: string): Promise<VaultKey | undefined> {
  return keyInEnvironment() ?? (await keyInKeyring(home));
}

function locked(home: string, message: string): Refusal {
  return new Refusal(
    "vault-locked",
    message,
    "Use the key that they were saved with: unlock or restore the keyring, or set or unset " +
      `PLUGSEAL_VAULT_KEY as it was then. If that key is lost, move ${vaultFolder(home)} away ` +
      "and enter the values again.",
  );
}

/** Refuses a key that is missing, or is not the one that these entries were saved with. */
export function assertOpens(home: string, key: VaultKey | undefined, entries: VaultEntry[]): void {
  if (entries.every((entry) => entry.keyId === key?.id)) {
    return;
  }
  throw key === undefined
    ? missingKey(home)
    : locked(home, `The credentials were saved with another key than the one in ${key.source}.`);
}

function missingKey(home: string): Refusal {
  return locked(home, "The key of the saved credentials is not in the system keyring.");
}

export async function keyForReading(home: string, entries: VaultEntry[]): Promise<VaultKey> {
  const key = await findKey(home);
  if (key === undefined) {
    throw missingKey(home);
  }
  assertOpens(home, key, entries);
  return key;
}

/** Makes the home's key, unless a racing process just has, or some value needs an earlier one. */
function createKey(home: string): Promise<VaultKey> {
  return withLock(home, async ({ assertHeld }) => {
    const existing = await keyInKeyring(home);
    if (existing !== undefined) {
      return existing;
    }
    assertOpens(home, undefined, readAllVaults(home));
    assertHeld();
    const text = randomBytes(KEY_BYTES).toString("base64");
    await writeToKeyring(accountOf(home), text);
    return keyFrom(text, "the system keyring");
  });
}

export async function keyForSaving(home: string): Promise<VaultKey> {
  return (await findKey(home)) ?? (await createKey(home));
}
