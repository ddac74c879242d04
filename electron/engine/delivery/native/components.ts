import type { AgentId, Blocker, PackageComponent } from "../../../../shared/delivery.ts";
import type { Contribution } from "../../../../shared/extension.ts";
import { type Hint, suggest } from "../../../../shared/hint.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { awaitedBoundaries, boundaryOf } from "../../trust/awaited.ts";
import { requiredOf, wasRevoked } from "../../trust/blocker.ts";
import type { Caution } from "../cautions.ts";
import { becomes } from "./mapping.ts";

/** Why a contribution is withheld, with the command that ends it. */
export function whyWithheld(
  record: LedgerRecord,
  contribution: Contribution,
  awaited: string,
): Hint {
  if (awaited === "active-content") {
    return suggest("Its active content is not approved.", "approve", record, awaited);
  }
  if (contribution.kind === "instructions") {
    return suggest("It is not enabled.", "instructions enable", record, awaited);
  }
  const subject = awaited === boundaryOf(contribution) ? "It" : `It needs ${awaited}, which`;
  const state = wasRevoked(record, awaited) ? "was revoked" : "is not approved";
  return suggest(`${subject} ${state}.`, "approve", record, awaited);
}

/** Every member, tool and hook, and what becomes of it. */
export function componentsOf(
  opened: Package,
  record: LedgerRecord,
  agent: AgentId,
): PackageComponent[] {
  const awaited = awaitedBoundaries(opened, record);
  const hashes = new Map(examine(opened).boundaries.map(({ id, hash }) => [id, hash]));
  return opened.extension.contributions.flatMap((contribution): PackageComponent[] => {
    const id = boundaryOf(contribution) ?? "";
    const hash = hashes.get(id);
    if (hash === undefined) {
      return [];
    }
    const lacking = awaited.get(contribution);
    if (lacking === undefined) {
      return [{ id, hash, ...becomes(contribution, agent) }];
    }
    const description = whyWithheld(record, contribution, lacking);
    return [{ id, hash, outcome: "withheld", description }];
  });
}

/** A package without a hook that its author requires would look guarded, and not be. */
export function unsupportedBlocker(
  opened: Package,
  agent: AgentId,
  hooksOff?: Caution,
): Blocker | undefined {
  for (const hook of requiredOf(opened).filter(({ kind }) => kind === "tool-hook")) {
    const { outcome, description } = becomes(hook, agent);
    if (outcome === "omitted") {
      const reason = `It requires the hook ${hook.name}. ${description}`;
      const hint = "Use it in another agent, or ask its author to make the hook optional.";
      return { state: "blocked", reason, hint };
    }
    if (hooksOff !== undefined) {
      const reason = `It requires the hook ${hook.name}. ${hooksOff.message}`;
      return { state: "disabled", reason, hint: hooksOff.hint };
    }
  }
  return undefined;
}
