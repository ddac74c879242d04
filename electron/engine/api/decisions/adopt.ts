import { Refusal } from "../../../../shared/failure.ts";
import type { Adopted, AdoptionResult, LeftAlone } from "../../../../shared/inventory.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { deliveryStatuses } from "../../delivery/plan.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { assertAccepted } from "../../trust/accept.ts";
import type { Consent } from "../../trust/approve.ts";
import type { Context, Plan } from "../decide.ts";
import { withPackages } from "../packages/review.ts";
import { type OpenAdoption, reviewAdoptions } from "../review-adoption.ts";
import { type Agreed, adoptTogether } from "../take-over.ts";

/** An item of the inventory, by its id or name. One of Personal's is adopted there. */
export interface Wanted {
  id: string;
  as?: string;
  personal?: boolean;
}

/** The answer has one place for each offer. Those that it leaves empty stay as they are. */
interface AdoptionPlan extends Plan<(Consent | undefined)[], AdoptionResult> {
  offers: OpenAdoption[];
  left: LeftAlone[];
}

/** The items, by the workspace that each lives in. */
export function byWorkspace<Item extends { personal?: boolean }>(
  here: Workspace,
  items: Item[],
): [Workspace, Item[]][] {
  const isAway = ({ personal }: Item): boolean => personal === true && !here.personal;
  const groups: [Workspace, Item[]][] = [
    [here, items.filter((item) => !isAway(item))],
    [personalWorkspace(), items.filter(isAway)],
  ];
  return groups.filter(([, its]) => its.length > 0);
}

/** One that fails must not keep the others out, so a group that fails is tried again in halves. */
async function adoptWhatCan(
  workspace: Workspace,
  group: Agreed[],
  left: LeftAlone[],
): Promise<Omit<Adopted, "deliveries">[]> {
  const [first, second] = group;
  if (first === undefined) {
    return [];
  }
  const adopt = (): ReturnType<typeof adoptTogether> => adoptTogether(workspace, group);
  try {
    return await (second ? adopt() : journalRefusals(workspace, "adopt", adopt));
  } catch (error) {
    const failure = expectedFailure(error);
    if (second === undefined) {
      left.push({ id: first.shown.adoption.item.id, error: failure });
      return [];
    }
    const half = Math.ceil(group.length / 2);
    return [
      ...(await adoptWhatCan(workspace, group.slice(0, half), left)),
      ...(await adoptWhatCan(workspace, group.slice(half), left)),
    ];
  }
}

/** Skills share one change. A server or plugin edits a file that others edit too, and has its own. */
async function adoptIn(workspace: Workspace, agreed: Agreed[]): Promise<AdoptionResult> {
  const isSkill = ({ shown }: Agreed): boolean => shown.adoption.item.kind === "skill";
  const others = agreed.filter((each) => !isSkill(each)).map((each) => [each]);
  const left: LeftAlone[] = [];
  const taken: Omit<Adopted, "deliveries">[] = [];
  for (const group of [agreed.filter(isSkill), ...others]) {
    taken.push(...(await adoptWhatCan(workspace, group, left)));
  }
  const statuses = taken.length > 0 ? await deliveryStatuses(workspace) : [];
  const adopted = taken.map((each) => ({
    ...each,
    deliveries: statuses.filter(({ extension }) => extension === refKey(each.extension)),
  }));
  return { adopted, left };
}

export async function planAdoption(context: Context, wanted: Wanted[]): Promise<AdoptionPlan> {
  const offers: OpenAdoption[] = [];
  const left: LeftAlone[] = [];
  for (const [workspace, items] of byWorkspace(context.workspace, wanted)) {
    const reviewed = await reviewAdoptions(workspace, items);
    left.push(...reviewed.left);
    for (const offer of reviewed.offers) {
      offers.push(await withPackages({ ...context, workspace }, offer));
    }
  }
  if (offers.length === 0 && left[0] !== undefined) {
    throw Refusal.from(left[0].error);
  }

  async function carryOut(consents: (Consent | undefined)[]): Promise<AdoptionResult> {
    const agreed = offers.flatMap((shown, index) => {
      const consent = consents[index];
      return consent ? [{ shown, consent, personal: shown.workspace.personal }] : [];
    });
    // A wrong digest is a wrong answer, and stops them all.
    for (const { shown, consent } of agreed) {
      assertAccepted(shown.current, [consent.digest]);
    }
    const result: AdoptionResult = { adopted: [], left: [...left] };
    for (const [workspace, its] of byWorkspace(context.workspace, agreed)) {
      const done = await adoptIn(workspace, its);
      result.adopted.push(...done.adopted);
      result.left.push(...done.left);
    }
    return result;
  }
  return { offers, left, carryOut };
}
