import { Refusal } from "../../shared/failure.ts";
import type { Adopted } from "../../shared/inventory.ts";
import { type Context, commit, type Proposal, propose } from "../engine/api/decide.ts";
import type { OpenAdoption } from "../engine/api/review-adoption.ts";
import type { Workspace } from "../engine/base/workspace.ts";

export function proposeAdopting(
  workspace: Workspace,
  wanted: { id: string; as?: string; personal?: boolean }[],
): Promise<Proposal<"adopt">> {
  return propose({ workspace, access: {}, onlyReads: true } as Context, "adopt", wanted);
}

/** Says yes to every offer, with all its boundaries. */
export function adoptAll(proposal: Proposal<"adopt">): ReturnType<typeof commit<"adopt">> {
  const pinned = proposal.offers.map(({ review: { digest, boundaries } }) => ({
    digest,
    boundaries,
    publishers: [],
  }));
  return commit(proposal, { pinned });
}

export interface Shown extends OpenAdoption {
  adopt(): Promise<Adopted>;
}

/** The review of one item. Adopting it throws why it was left. */
export async function reviewAdoption(
  workspace: Workspace,
  id: string,
  as?: string,
): Promise<Shown> {
  const proposal = await proposeAdopting(workspace, [{ id, as }]);
  async function adopt(): Promise<Adopted> {
    const { adopted, left } = await adoptAll(proposal);
    if (left[0] !== undefined) {
      throw Refusal.from(left[0].error);
    }
    return adopted[0] as Adopted;
  }
  return { ...(proposal.offers[0] as OpenAdoption), adopt };
}
