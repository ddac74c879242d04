import { join } from "node:path";
import { OAuthError, refreshAuthorization } from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { joinHints } from "../../../../shared/hint.ts";
import { withLock } from "../../base/files/lock.ts";
import { holderOf } from "../../base/kin.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import { followLedger } from "../../delivery/followers.ts";
import { runTransaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import type { ServerPlace } from "../../state/sign-in-needs.ts";
import { replaceVaultForGood } from "../../state/vault/vault-file.ts";
import type { Server } from "../../trust/approved.ts";
import { placeOf, signInEntries, signInNeeded } from "../../trust/sign-in.ts";
import { serverLabel } from "../servers/supervisor.ts";
import { describeFault, type Network, oauthFetch } from "./oauth-fetch.ts";
import {
  readSession,
  type Session,
  secretsOf,
  type Tokens,
  tokensFrom,
  vaultWithSignIn,
} from "./session.ts";

/** After these the same refresh token may work, so the user is not sent to the browser. */
const PASSING = ["server_error", "temporarily_unavailable", "too_many_requests"];

/** Each sign-in has its own, so that a slow issuer holds up no other change. */
function lockPlace({ workspace, plugin, server }: ServerPlace): string {
  const name = canonicalHash([ledgerKey(plugin), server]).slice(0, 32);
  return join(holderOf(workspace).stateFolder, "refresh", name);
}

/** Undefined if the issuer turns it down for good. */
async function askIssuer(
  server: Server,
  session: Session,
  refreshToken: string,
  network: Network,
): Promise<Tokens | undefined> {
  const { address, discovery, client, resource } = session.grant;
  try {
    const issued = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      refreshToken,
      resource,
      fetchFn: oauthFetch(new URL(address), network),
    });
    return tokensFrom({ ...issued, refresh_token: issued.refresh_token || refreshToken });
  } catch (error) {
    if (error instanceof Refusal) {
      throw error;
    }
    if (error instanceof OAuthError && !PASSING.includes(error.code)) {
      return undefined;
    }
    const fault = describeFault(error, secretsOf(session));
    throw new Refusal(
      "server-failed",
      `Your sign-in to the ${serverLabel(server)} could not be renewed: ${fault}`,
      joinHints("Try again later.", signInNeeded(server, "expired").hint),
    );
  }
}

/** A sign-out, a removal or a new sign-in may have come meanwhile, and is not undone. */
function replaceTokens(place: ServerPlace, old: Session, tokens: Tokens): Promise<void> {
  const followers = { beforeCommit: async (): Promise<void> => {}, afterCommit: followLedger };
  return runTransaction(place.workspace, followers, async (transaction) => {
    if (signInEntries(place)?.grant.encrypted === old.entries.grant.encrypted) {
      await replaceVaultForGood(transaction, vaultWithSignIn(place, old.key, { tokens }));
    }
  });
}

/**
 * Gives the session that follows a stale one, or undefined if only the user can get one. A refresh
 * token may work only once, so one process spends it and the others read what that one saved.
 */
export function refresh(
  server: Server,
  stale: Session,
  network: Network,
): Promise<Session | undefined> {
  const place = placeOf(server);
  const url = new URL(stale.grant.address);
  return withLock(lockPlace(place), async () => {
    const current = await readSession(place, url, stale);
    if (current !== stale) {
      return current;
    }
    const { access, refresh: refreshToken } = stale.tokens;
    if (refreshToken === undefined) {
      return undefined;
    }
    const tokens = await askIssuer(server, stale, refreshToken, network);
    // A token that was turned down is dropped, so that nobody offers it again.
    await replaceTokens(place, stale, tokens ?? { access });
    return tokens && readSession(place, url, stale);
  });
}
