import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { OAUTH_CLIENT_SECRET } from "../../../../shared/sign-in.ts";

const CARRIED = ["clientId", "client_id", "callbackPort", "callback_port", "scopes"];
const SECRETS = ["clientSecret", "client_secret"];

interface SignIn {
  /** For the plugin's entry. It holds no secret. */
  fields: { oauth?: JsonObject };
  secrets: [field: string, value: string][];
  dropped: string[];
}

/** What a remote server's entry says about signing in. */
export function signInOf({ oauth }: JsonObject): SignIn {
  const pairs = Object.entries(isObject(oauth) ? oauth : {});
  const carried = pairs.filter(([key]) => CARRIED.includes(key));
  const isSecret = ([key, value]: [string, unknown]): boolean =>
    SECRETS.includes(key) && typeof value === "string" && /^[^{$][^{]*$/.test(value);
  const secret = carried.some(([key]) => /^client/.test(key)) ? pairs.find(isSecret) : undefined;
  return {
    fields: carried.length > 0 ? { oauth: Object.fromEntries(carried) } : {},
    secrets: secret ? [[OAUTH_CLIENT_SECRET, String(secret[1])]] : [],
    dropped: pairs
      .filter((pair) => !carried.includes(pair) && pair !== secret)
      .map(([key]) => `oauth.${key}`),
  };
}
