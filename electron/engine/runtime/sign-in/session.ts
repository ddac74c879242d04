import type {
  OAuthDiscoveryState,
  OAuthTokens,
  StoredOAuthClientInformation,
} from "@modelcontextprotocol/client";
import { ledgerKey } from "../../state/ledger.ts";
import type { ServerPlace } from "../../state/sign-in-needs.ts";
import { decrypt, encrypt } from "../../state/vault/cipher.ts";
import { keyForReading, type VaultKey } from "../../state/vault/key.ts";
import { readVault, sameAddress } from "../../state/vault/vault-file.ts";
import type { VaultEntry } from "../../state/vault/vault-schema.ts";
import {
  GRANT_FIELD,
  type SignInEntries,
  signInEntries,
  TOKENS_FIELD,
} from "../../trust/sign-in.ts";

/** Who issued the tokens, to which client, and for what. A refresh goes nowhere else. */
export interface Grant {
  /** The server's address. Its tokens are sent to no other. */
  address: string;
  discovery: OAuthDiscoveryState;
  client: StoredOAuthClientInformation;
  resource?: string;
  /** What the user was asked to allow. */
  scope?: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  /** In milliseconds since 1970. */
  expiresAt?: number;
}

export interface SignIn {
  grant: Grant;
  tokens: Tokens;
}

/** A sign-in as it was read from the vault. */
export interface Session extends SignIn {
  entries: SignInEntries;
  key: VaultKey;
}

export function tokensFrom({ access_token, refresh_token, expires_in }: OAuthTokens): Tokens {
  const expiresAt = expires_in ? Date.now() + expires_in * 1000 : undefined;
  return { access: access_token, refresh: refresh_token, expiresAt };
}

export function secretsOf({ grant, tokens }: SignIn): string[] {
  return [tokens.access, tokens.refresh, grant.client.client_secret].flatMap((each) => each ?? []);
}

/**
 * Undefined unless there is an intact one for this very address. With `known`, it costs one small
 * read, and the keyring is not asked again.
 */
export async function readSession(
  place: ServerPlace,
  url: URL,
  known?: Session,
): Promise<Session | undefined> {
  const entries = signInEntries(place);
  if (entries === undefined) {
    return undefined;
  }
  if (entries.tokens.encrypted === known?.entries.tokens.encrypted) {
    return known;
  }
  const session = await openSession(place, entries, known?.key);
  return session?.grant.address === url.href ? session : undefined;
}

/** Undefined if the entries are damaged. */
export async function openSession(
  place: ServerPlace,
  entries: SignInEntries,
  known?: VaultKey,
): Promise<Session | undefined> {
  const { home, firstRoot } = place.workspace;
  const both = [entries.grant, entries.tokens];
  const key = known?.id === entries.tokens.keyId ? known : await keyForReading(home, both);
  const [grant, tokens] = both.map((each) => decrypt(key.bytes, firstRoot, each, each.encrypted));
  if (grant === undefined || tokens === undefined) {
    return undefined;
  }
  return { grant: JSON.parse(grant), tokens: JSON.parse(tokens), entries, key };
}

/** All that the vault is to hold, with these values in place of the old. */
export function vaultWithSignIn(
  { workspace, plugin, server }: ServerPlace,
  key: VaultKey,
  { grant, tokens }: { grant?: Grant; tokens: Tokens },
): VaultEntry[] {
  const values = { [TOKENS_FIELD]: tokens, ...(grant && { [GRANT_FIELD]: grant }) };
  const saved = Object.entries(values).map(([field, value]) => {
    const address = { extension: ledgerKey(plugin), server, field };
    const encrypted = encrypt(key.bytes, workspace.firstRoot, address, JSON.stringify(value));
    return { ...address, keyId: key.id, encrypted };
  });
  const others = readVault(workspace).filter((old) => !saved.some((it) => sameAddress(it, old)));
  return [...others, ...saved];
}
