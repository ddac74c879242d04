import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { admit, restrictsApprovals } from "../trust/policy/admission.ts";
import { readManagedPolicy } from "../trust/policy/managed.ts";
import { whyLapsed } from "../trust/team/lapse.ts";
import { whyNotReviewed } from "../trust/team/reviews.ts";

interface TeamFault {
  code: "unreviewed" | "policy";
  message: string;
}

/** What keeps a readable extension from what these reviewers and the managed policy ask. */
export async function teamFaultOf(
  workspace: Workspace,
  slot: Slot,
  reviewers: string[],
): Promise<TeamFault | undefined> {
  const { approval, enabled } = slot.record ?? {};
  const lapsed = enabled && approval ? whyLapsed(workspace, slot, approval) : undefined;
  if (lapsed !== undefined) {
    return { code: "unreviewed", message: lapsed };
  }
  if (reviewers.length === 0 && !restrictsApprovals(readManagedPolicy())) {
    return undefined;
  }
  const opened = await openInstalled(workspace, slot);
  const approved = slot.record?.enabled ? slot.record.boundaries : [];
  const reason =
    reviewers.length > 0 ? whyNotReviewed(workspace, opened, reviewers, approved) : undefined;
  if (reason !== undefined) {
    return { code: "unreviewed", message: reason };
  }
  try {
    await admit(workspace, opened, { approves: approved });
    return undefined;
  } catch (error) {
    return { code: "policy", message: expectedFailure(error).message };
  }
}
