import { once } from "node:events";
import {
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  OAuthError,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import { OAUTH_CLIENT_ID, OAUTH_CLIENT_SECRET } from "../../../../shared/sign-in.ts";
import { noteNeed, readNeed } from "../../state/sign-in-needs.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { credentialsFor } from "../../trust/credentials.ts";
import { placeOf } from "../../trust/sign-in.ts";
import { endpointOf } from "../servers/endpoint.ts";
import { placeholderFiller } from "../servers/placeholders.ts";
import { Redactor } from "../servers/redact.ts";
import { aboutServer, serverLabel } from "../servers/supervisor.ts";
import { type Callback, openCallback } from "./callback.ts";
import { challengeOf } from "./challenge.ts";
import { assertEncrypted, describeFault, type Network, oauthFetch } from "./oauth-fetch.ts";
import { type Grant, readSession, type SignIn, type Tokens, tokensFrom } from "./session.ts";

const PATIENCE_MINUTES = 10;

export interface Browsing extends Network {
  /** Gets the user to this page. To give up, abort the signal. */
  show(page: URL): void;
  signal?: AbortSignal;
}

/** What the SDK finds out on the way. None of it is saved before the sign-in is whole. */
interface Draft extends Partial<Grant> {
  page?: URL;
  verifier?: string;
  tokens?: Tokens;
}

function providerFor(draft: Draft, callback: Callback): OAuthClientProvider {
  const keep = (found: Draft): void => void Object.assign(draft, found);
  return {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: "Plugseal",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    sdkLogger: {},
    state: () => callback.state,
    discoveryState: () => draft.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    saveResourceUrl: (resource) => keep({ resource }),
    clientInformation: () => draft.client,
    saveClientInformation: (client) => keep({ client }),
    codeVerifier: () => draft.verifier ?? "",
    saveCodeVerifier: (verifier) => keep({ verifier }),
    tokens: () => undefined,
    saveTokens: (issued) => keep({ tokens: tokensFrom(issued) }),
    redirectToAuthorization: (page) => keep({ page }),
  };
}

/** The client that the entry names. Without one, the SDK registers its own. */
function namedClient(server: Server, credentials: Record<string, string>): Draft["client"] {
  const id = credentials[OAUTH_CLIENT_ID] ?? server.contribution.oauth?.clientId;
  const secret = credentials[OAUTH_CLIENT_SECRET];
  return id === undefined ? undefined : { client_id: id, ...(secret && { client_secret: secret }) };
}

async function awaitAnswer({ answer }: Callback, signal?: AbortSignal): Promise<URLSearchParams> {
  const timeout = AbortSignal.timeout(PATIENCE_MINUTES * 60_000);
  const ended = AbortSignal.any(signal ? [signal, timeout] : [timeout]);
  const params = ended.aborted || (await Promise.race([answer, once(ended, "abort")]));
  if (!(params instanceof URLSearchParams)) {
    const message = `No answer came from the browser within ${PATIENCE_MINUTES} minutes.`;
    throw new Refusal("timeout", message, "Sign in again.");
  }
  if (!params.get("code")) {
    const code = params.get("error") ?? "no code";
    throw new OAuthError(code, params.get("error_description") ?? code);
  }
  return params;
}

function notSignedIn(server: Server, error: unknown, secrets: string[]): Refusal {
  const lead = `You are not signed in to the ${serverLabel(server)}`;
  if (error instanceof Refusal) {
    const redactor = new Redactor(secrets);
    const safe = redactor.text(hintText(error.hint));
    const hint = safe === hintText(error.hint) ? error.hint : safe;
    return new Refusal(error.code, `${lead}. ${redactor.text(error.message)}`, hint);
  }
  return new Refusal(
    "remote-refused",
    `${lead}: ${describeFault(error, secrets)}`,
    "Try again. If the server takes only clients that it knows, its entry needs oauth.clientId.",
  );
}

function asksForNone(): Refusal {
  const hint = "Use it as it is. If it takes a key, that goes in a header of its entry.";
  return new Refusal("not-found", "It does not offer a sign-in.", hint);
}

/** Takes the user through a server's sign-in, and gives what there is to save. */
export async function authorize(server: Approved<Server>, browsing: Browsing): Promise<SignIn> {
  const { sealed, contribution } = server;
  const { oauth = {}, placeholders = {} } = contribution;
  const { signal } = browsing;
  const place = placeOf(server);
  const credentials = await credentialsFor(server);
  const fill = placeholderFiller(placeholders, { sealed, caller: sealed.workspace, credentials });
  const endpoint = endpointOf(server, fill);
  const { url } = endpoint;
  const fetchFn = oauthFetch(url, browsing, signal);
  const draft: Draft = { client: namedClient(server, credentials) };
  const callback = await openCallback(oauth.callbackPort ?? 0);
  let code: string | undefined;
  try {
    const challenge = await challengeOf(endpoint, fetchFn);
    const need = readNeed(place);
    const earlier = need?.why === "too-narrow" ? await readSession(place, url) : undefined;
    // More access is asked for on top of what was given, or the next call would lack that.
    const scope =
      oauth.scope ?? computeScopeUnion(earlier?.grant.scope, challenge?.scope, need?.scope);
    const provider = providerFor(draft, callback);
    const { resourceMetadataUrl } = challenge ?? {};
    const options = { serverUrl: url, resourceMetadataUrl, scope, fetchFn };
    await auth(provider, options).catch(async (error: unknown) => {
      const { discovery } = draft;
      const isUnknown =
        discovery && !discovery.resourceMetadata && !discovery.authorizationServerMetadata;
      if (isUnknown && challenge === undefined) {
        await noteNeed(place, undefined);
      }
      throw isUnknown && !(error instanceof Refusal) ? asksForNone() : error;
    });
    const { page, discovery } = draft;
    if (page === undefined || discovery === undefined) {
      throw asksForNone();
    }
    assertEncrypted(page, url);
    browsing.show(page);
    const answer = await awaitAnswer(callback, signal);
    code = answer.get("code") ?? undefined;
    await auth(provider, {
      ...options,
      authorizationCode: code,
      iss: answer.get("iss") ?? undefined,
    });
    const { client, resource, tokens } = draft;
    if (client === undefined || tokens === undefined) {
      throw new Error("It issued no token.");
    }
    const asked = page.searchParams.get("scope") ?? undefined;
    return { grant: { address: url.href, discovery, client, resource, scope: asked }, tokens };
  } catch (error) {
    if (signal?.aborted) {
      const { reason } = signal;
      const cancelled = new Refusal("cancelled", "The sign-in was cancelled.", "Sign in again.");
      throw reason instanceof Refusal ? reason : cancelled;
    }
    const own = [code, draft.verifier, draft.client?.client_secret].flatMap((each) => each ?? []);
    throw aboutServer(server, notSignedIn(server, error, [...Object.values(credentials), ...own]));
  } finally {
    callback.close();
  }
}
