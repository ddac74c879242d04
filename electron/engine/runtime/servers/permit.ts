import { Refusal } from "../../../../shared/failure.ts";
import type { Decision } from "../../../../shared/permissions.ts";

/** Nobody can be asked about a start or a connection, so anything short of "allow" refuses. */
export function refusalFor({ verdict, reason, remedy }: Decision): Refusal | undefined {
  if (verdict === "allow") {
    return undefined;
  }
  const code = verdict === "deny" ? "denied" : "needs-approval";
  return new Refusal(code, reason, remedy ?? "See the rules with: plugseal permissions");
}
