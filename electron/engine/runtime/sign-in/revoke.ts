import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import { type Network, oauthFetch } from "./oauth-fetch.ts";
import type { Grant, SignIn } from "./session.ts";

const PATIENCE_MS = 5000;

/** The client proves itself as it does for a token. */
function requestFor({ client, discovery }: Grant, fields: Record<string, string>): RequestInit {
  const { client_id: id, client_secret: secret } = client;
  const methods = discovery.authorizationServerMetadata?.token_endpoint_auth_methods_supported;
  const method = selectClientAuthMethod(client, methods ?? []);
  const headers = new Headers({ "content-type": "application/x-www-form-urlencoded" });
  const form = new URLSearchParams(fields);
  if (method === "client_secret_basic") {
    headers.set("authorization", `Basic ${Buffer.from(`${id}:${secret}`).toString("base64")}`);
  } else {
    form.set("client_id", id);
  }
  if (method === "client_secret_post" && secret !== undefined) {
    form.set("client_secret", secret);
  }
  return { method: "POST", headers, body: form.toString() };
}

/** Asks the issuer to end a sign-in, as RFC 7009 describes, and says whether it agreed. */
export async function revoke({ grant, tokens }: SignIn, network: Network): Promise<boolean> {
  const metadata: Record<string, unknown> = { ...grant.discovery.authorizationServerMetadata };
  const endpoint = metadata.revocation_endpoint;
  if (typeof endpoint !== "string") {
    return false;
  }
  const send = oauthFetch(new URL(grant.address), network, AbortSignal.timeout(PATIENCE_MS));
  const ask = (token: string, hint: string): Promise<boolean> =>
    send(endpoint, requestFor(grant, { token, token_type_hint: hint })).then(
      ({ ok }) => ok,
      () => false,
    );
  // An issuer need not revoke access tokens, so the refresh token decides.
  const [ofRefresh, ofAccess] = await Promise.all([
    tokens.refresh === undefined ? undefined : ask(tokens.refresh, "refresh_token"),
    ask(tokens.access, "access_token"),
  ]);
  return ofRefresh ?? ofAccess;
}
