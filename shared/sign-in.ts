/** The optional fields of a server whose entry names its OAuth client. */
export const OAUTH_CLIENT_ID = "OAUTH_CLIENT_ID";
export const OAUTH_CLIENT_SECRET = "OAUTH_CLIENT_SECRET";

/** What an entry says about signing in. */
export interface OAuthSettings {
  clientId?: string;
  callbackPort?: number;
  /** Separated by spaces. They replace those that the server asks for. */
  scope?: string;
}

/** Says where a sign-in stands, and never what its tokens are. */
export interface SignInStatus {
  server: string;
  /** `signed-out` has not asked for a sign-in, and `missing` has. */
  state: "signed-in" | "signed-out" | "missing" | "expired" | "too-narrow";
}

export interface SignedOut {
  /** The servers that had a sign-in. */
  signedOut: string[];
  /** Those whose issuer agreed to end it too. */
  revoked: string[];
}

export const NOT_REVOKED =
  "The service did not confirm that it ended the sign-in too. You can do that in its own settings.";
