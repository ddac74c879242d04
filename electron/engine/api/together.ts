import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { admit } from "../trust/policy/admission.ts";
import { selectionOf } from "../trust/requirements/selection.ts";
import { type Joinable, journalled, type Plan, type Proposal, type Yes } from "./decide.ts";
import type { Updated } from "./take-in.ts";
import { transact } from "./transact.ts";

/** The decisions of which several can share one yes. */
type Joint = "import" | "install" | "enable" | "update";

/** One answer for each proposal, in their order. A person may leave some out, with undefined. */
type Replies<Name extends Joint> =
  { pinned: Yes<Name>[] } | { ask(): Promise<(Yes<Name> | undefined)[]> };

/** Those of the agents that are not linked yet. It refuses one that is not on this computer. */
export async function agentsToLink(workspace: Workspace, wanted: AgentId[]): Promise<AgentId[]> {
  if (wanted.length === 0) {
    return [];
  }
  const { listAgents } = await import("../delivery/list-agents.ts");
  const unlinked = listAgents(workspace).filter(({ id, linked }) => wanted.includes(id) && !linked);
  const absent = unlinked.find(({ detected }) => !detected);
  if (absent !== undefined) {
    const message = `${agentName(absent.id)} was not found on this computer.`;
    throw new Refusal("not-found", message, suggest("Link it on its own.", "link", absent.id));
  }
  return unlinked.map(({ id }) => id);
}

function assertDistinct(packages: Package[]): void {
  const seen = new Set<string>();
  for (const { extension } of packages) {
    if (seen.has(ledgerKey(extension))) {
      throw new Refusal(
        "name-taken",
        `Two of the chosen ${extension.kind}s are named ${extension.id}, so nothing was changed.`,
        "Leave one of them out, and take it afterwards under another id.",
      ).about({ extension: refKey(extension) });
    }
    seen.add(ledgerKey(extension));
  }
}

/** So that nobody is asked about packages that cannot all come in. */
function assertRoomForAll(workspace: Workspace, packages: Package[]): void {
  const occupancy = new Occupancy(workspace, readLedger(workspace));
  for (const { extension } of packages) {
    occupancy.assertRoomFor(extension);
    occupancy.add(extension);
  }
}

/** A later one may be what an earlier one requires. */
function withFinalSelection({ workspace, ledger }: Transaction, taken: Updated): Updated {
  const { extension } = taken;
  return extension.standing
    ? { ...taken, extension: { ...extension, standing: selectionOf(workspace, ledger, extension) } }
    : taken;
}

/**
 * `commit` for several proposals: one answer, one write of the ledger for all or none, and one pass
 * of deliveries. `link` comes from `agentsToLink`, and is part of the same change.
 */
export function commitTogether<Name extends Joint>(
  proposals: (Proposal<Name> & { decision: Name })[],
  reply: NoInfer<Replies<Name>>,
  link: AgentId[] = [],
): Promise<Updated[]> {
  const [first] = proposals;
  if (first === undefined) {
    return Promise.resolve([]);
  }
  const { workspace, decision } = first;
  const plans = proposals as unknown as (Plan<Yes<Name>, unknown> & Joinable<Yes<Name>>)[];
  const brought = plans.flatMap(({ brings }) => brings ?? []);

  async function answers(): Promise<(Yes<Name> | undefined)[]> {
    if ("pinned" in reply) {
      return reply.pinned;
    }
    for (const { opened, unpinned } of brought) {
      await admit(workspace, opened, { unpinned });
    }
    assertRoomForAll(
      workspace,
      plans.flatMap(({ needsRoom }) => needsRoom ?? []),
    );
    return reply.ask();
  }

  return journalled(workspace, decision, async () => {
    assertDistinct(brought.map(({ opened }) => opened));
    const yeses = await answers();
    return transact(workspace, async (transaction) => {
      const occupancy = new Occupancy(workspace, transaction.ledger);
      const taken: Updated[] = [];
      for (const [index, plan] of plans.entries()) {
        const yes = yeses[index];
        taken.push(...(yes === undefined ? [] : await plan.within(transaction, yes, occupancy)));
        await transaction.keepLock();
      }
      if (link.length > 0) {
        await (await import("../delivery/sync.ts")).linkWithin(transaction, link);
      }
      return taken.map((each) => withFinalSelection(transaction, each));
    });
  });
}
