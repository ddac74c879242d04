import type { Access } from "../sources/source.ts";
import { checkedToken } from "../sources/token.ts";
import { assertMayFetch } from "../trust/policy/allowed-sources.ts";

export type { Access };

/** The way to the network, held to the managed policy. */
export function newAccess(options: Omit<Access, "assertMayFetch"> = {}): Access {
  const { gitHubToken: token } = options;
  return {
    ...options,
    gitHubToken: token === undefined ? undefined : checkedToken(token),
    assertMayFetch,
  };
}
