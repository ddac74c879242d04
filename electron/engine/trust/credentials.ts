import { giveCredential, giveSetting } from "../../../shared/common-hints.ts";
import {
  type CredentialField,
  type ExtensionRef,
  type McpContribution,
  OPTIONS_OWNER,
} from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { credentialName, lacksDefault } from "../formats/options.ts";
import type { Package } from "../formats/package.ts";
import { ledgerKey } from "../state/ledger.ts";
import { decrypt } from "../state/vault/cipher.ts";
import { keyForReading } from "../state/vault/key.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import { type Approved, type Sealed, type Server, serversOf } from "./approved.ts";
import { chosenValue, optionsOf } from "./settings.ts";
import { signInStamp } from "./sign-in.ts";

type Owner = Pick<McpContribution, "name" | "credentials">;

/** The names under which an option's one value may be saved. The first is the one to suggest. */
export function addressesOf(content: Package, key: string): [string, ...string[]] {
  const [first = OPTIONS_OWNER, ...others] = serversOf(content)
    .filter(({ credentials }) => credentials.some(({ option }) => option === key))
    .map(({ name }) => name);
  return [first, ...others, OPTIONS_OWNER];
}

/** Each server, and then what stands for the sensitive options. */
export function credentialOwners(content: Package): Owner[] {
  const credentials = optionsOf(content)
    .filter(({ sensitive }) => sensitive)
    .map((option): CredentialField => {
      const { key, title: label, description } = option;
      const required = lacksDefault(option);
      return { name: credentialName(key), label, description, required, secret: true, option: key };
    });
  return [...serversOf(content), { name: OPTIONS_OWNER, credentials }];
}

/** One server's entries, by field. An option that was saved for another server counts too. */
export function savedFor(
  vault: VaultEntry[],
  plugin: ExtensionRef & { content: Package },
  server: string,
): Map<string, VaultEntry> {
  const extension = ledgerKey(plugin);
  const entries = vault.filter((entry) => entry.extension === extension);
  const shared = optionsOf(plugin.content).flatMap(({ key }) => {
    const addresses = addressesOf(plugin.content, key);
    const field = credentialName(key);
    return addresses.includes(server)
      ? entries.filter((entry) => entry.field === field && addresses.includes(entry.server))
      : [];
  });
  const own = entries.filter((entry) => entry.server === server);
  return new Map([...shared, ...own].map((entry) => [entry.field, entry]));
}

/** The saved entries that a server is given. Refuses if a required field has no value. */
export function requireSaved(sealed: Sealed, contribution: McpContribution): VaultEntry[] {
  const { name: server, credentials } = contribution;
  const fields = credentials.filter(({ option }) => chosenValue(sealed, option) === undefined);
  const vault = fields.length > 0 ? readVault(sealed.workspace) : [];
  const saved = savedFor(vault, sealed, server);
  const unset = fields.filter(({ name, required }) => required && !saved.has(name));
  const [first] = unset;
  if (first !== undefined) {
    const names = unset.map(({ name }) => name).join(", ");
    throw new Refusal(
      "credential-missing",
      `The server ${server} of ${sealed.id} needs a value for ${names}.`,
      first.option === undefined || first.secret
        ? giveCredential(sealed, server, first.name)
        : giveSetting(sealed, first.option),
    ).about({ extension: refKey(sealed), boundary: `mcp:${server}` });
  }
  return fields.flatMap(({ name }) => saved.get(name) ?? []);
}

function decryptEntry(sealed: Sealed, key: Buffer, entry: VaultEntry): string {
  const { server, field, encrypted } = entry;
  const value = decrypt(key, sealed.workspace.firstRoot, entry, encrypted);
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
export async function decryptAll(
  sealed: Approved<Sealed>,
  entries: VaultEntry[],
): Promise<Record<string, string>> {
  if (entries.length === 0) {
    return {};
  }
  const key = await keyForReading(sealed.workspace.home, entries);
  return Object.fromEntries(
    entries.map((entry) => [entry.field, decryptEntry(sealed, key.bytes, entry)]),
  );
}

/** What its options are set to, or else their defaults. */
function optionValues({ sealed, contribution }: Server): Record<string, string> {
  const values = contribution.credentials.flatMap(({ name, option }) => {
    const fallback = optionsOf(sealed.content).find(({ key }) => key === option)?.default;
    const value = chosenValue(sealed, option) ?? fallback;
    return value === undefined ? [] : [[name, String(value)]];
  });
  return Object.fromEntries(values);
}

/** The values by field name: a setting, else what the vault has, else an option's default. */
export async function credentialsFor(server: Approved<Server>): Promise<Record<string, string>> {
  const { sealed, contribution } = server;
  const saved = await decryptAll(sealed, requireSaved(sealed, contribution));
  return { ...optionValues(server), ...saved };
}

/** Differs once one of a server's values changes. Needs no key, and reveals no secret. */
export function credentialsStamp(server: Server): string {
  const { sealed, contribution } = server;
  const entries = contribution.credentials.length > 0 ? readVault(sealed.workspace) : [];
  const saved = savedFor(entries, sealed, contribution.name);
  const values = contribution.credentials.map(({ name }) => saved.get(name));
  return JSON.stringify([optionValues(server), signInStamp(server), ...values]);
}
