import { Refusal } from "../../../shared/failure.ts";
import { suggestIn } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import { isAt, type Need, readNeed, type ServerPlace } from "../state/sign-in-needs.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { VaultEntry } from "../state/vault/vault-schema.ts";
import type { Server } from "./approved.ts";

/**
 * A sign-in is two values in the vault, under names that no declared field can have. The grant
 * changes only when the user signs in or out, and the tokens at every refresh.
 */
export const GRANT_FIELD = "oauth:grant";
export const TOKENS_FIELD = "oauth:tokens";

export interface SignInEntries {
  grant: VaultEntry;
  tokens: VaultEntry;
}

export function placeOf({ sealed, contribution }: Server): ServerPlace {
  return { workspace: sealed.workspace, plugin: sealed, server: contribution.name };
}

export function isSignInEntry(place: ServerPlace, entry: VaultEntry): boolean {
  return isAt(place, entry) && [GRANT_FIELD, TOKENS_FIELD].includes(entry.field);
}

/** Needs no key. */
export function signInEntries(place: ServerPlace): SignInEntries | undefined {
  const own = readVault(place.workspace).filter((entry) => isAt(place, entry));
  const grant = own.find(({ field }) => field === GRANT_FIELD);
  const tokens = own.find(({ field }) => field === TOKENS_FIELD);
  return grant && tokens && { grant, tokens };
}

/** An entry with an Authorization header of its own has chosen another way in. */
export function canSignIn({ transport }: Server["contribution"]): boolean {
  return (
    transport.type !== "stdio" &&
    !Object.keys(transport.headers).some((name) => name.toLowerCase() === "authorization")
  );
}

/** Differs once the user signs in or out, and not after a refresh. */
export function signInStamp(server: Server): string | undefined {
  return canSignIn(server.contribution)
    ? signInEntries(placeOf(server))?.grant.encrypted
    : undefined;
}

/** What the server last asked for, unless a sign-in has met it since. */
export function whySignIn(place: ServerPlace): Need["why"] | undefined {
  const why = readNeed(place)?.why;
  return why !== undefined && signInEntries(place) === undefined ? "missing" : why;
}

export function signInNeeded({ sealed, contribution }: Server, why: Need["why"]): Refusal {
  const { name } = contribution;
  const label = `server ${name} of ${sealed.id}`;
  const messages = {
    missing: `The ${label} needs you to sign in.`,
    expired: `Your sign-in to the ${label} has expired.`,
    "too-narrow": `The ${label} asks for more access than your sign-in gave it.`,
  };
  const step = why === "missing" ? "Sign in with your browser." : "Sign in again.";
  const hint = suggestIn(sealed.workspace, step, "login", sealed, name);
  return new Refusal("sign-in-needed", messages[why], hint).about({
    extension: refKey(sealed),
    boundary: `mcp:${name}`,
  });
}

/** Refuses a server that is known to be waiting for a sign-in. */
export function requireSignIn(server: Server): void {
  const why = canSignIn(server.contribution) ? whySignIn(placeOf(server)) : undefined;
  if (why !== undefined) {
    throw signInNeeded(server, why);
  }
}
