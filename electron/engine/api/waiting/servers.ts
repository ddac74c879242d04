import { suggest } from "../../../../shared/hint.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { type Approved, approvedServers, type Sealed, type Server } from "../../trust/approved.ts";
import { readApprovedTools } from "../../trust/approved-tools.ts";
import { requireSaved } from "../../trust/credentials.ts";
import { unmetOptions } from "../../trust/options.ts";
import { requireSignIn } from "../../trust/sign-in.ts";
import type { Need } from "./need.ts";

/** Its first obstacle, since the next cannot be dealt with before it. */
function needOf(server: Approved<Server>): Need | undefined {
  const { sealed, contribution, codeIsSealed } = server;
  try {
    requireSaved(sealed, contribution);
    requireSignIn(server);
  } catch (error) {
    const { code, message, hint } = expectedFailure(error);
    return { reason: code === "sign-in-needed" ? "sign-in" : "value", message, hint };
  }
  if (codeIsSealed || readApprovedTools(server) !== undefined) {
    return undefined;
  }
  return {
    reason: "tools",
    message: `Agents get no tool of the server ${contribution.name} until you approve its list.`,
    hint: suggest("Read the list.", "tools", sealed, contribution.name),
  };
}

/** What a plugin's options and approved servers lack. It needs no key, and starts nothing. */
export function setupNeeds(sealed: Approved<Sealed>): Need[] {
  const unmet = unmetOptions(sealed);
  const options = unmet.map(({ option, why, hint }): Need => {
    return { reason: "value", message: `The option ${option.title}: ${why}`, hint };
  });
  const keys = new Set<string | undefined>(unmet.map(({ option }) => option.key));
  const servers = approvedServers(sealed).filter(
    ({ contribution }) => !contribution.credentials.some(({ option }) => keys.has(option)),
  );
  return [...options, ...servers.flatMap((server) => needOf(server) ?? [])];
}
