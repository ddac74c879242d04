import type { AgentId, DeliveryOverview } from "../../../shared/delivery.ts";
import type { Activated } from "../../../shared/ipc-results.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Consent, propose } from "../../engine/api/decide.ts";
import { deliveryOverview } from "../../engine/api/deliveries.ts";
import { expectedFailure } from "../../engine/api/failures.ts";
import type { Answer, OpenReview } from "../../engine/api/review.ts";
import type { Updated } from "../../engine/api/take-in.ts";
import { agentsToLink } from "../../engine/api/together.ts";
import { approvalQuestion, requireYes, unlessCancelled } from "./ask-approval.ts";
import type { ApprovalQuestion, LinkQuestion } from "./question.ts";
import type { WorkspaceSession } from "./workspace-session.ts";

/** A review, and what the page says was ticked in it. */
export interface Ticked {
  shown: OpenReview;
  action: ApprovalQuestion["action"];
  digest: string;
  boundaries: Answer[];
}

/** One native confirmation for all. Gives what its yes approves of each, in their order. */
export async function askTogether(
  here: WorkspaceSession,
  reviews: Iterable<Ticked> | AsyncIterable<Ticked>,
  link: AgentId[] = [],
): Promise<Consent[]> {
  const { host, workspace } = here;
  const parts: ApprovalQuestion[] = [];
  const consents: Consent[] = [];
  const subjects: { extension: string; digest: string }[] = [];
  for await (const { shown, ...request } of reviews) {
    const { digest, boundaries } = request;
    const part = approvalQuestion(workspace, shown, request);
    parts.push(part);
    consents.push({ digest, boundaries, publishers: part.newKey ? [part.newKey] : [] });
    subjects.push({ extension: refKey(shown.review), digest });
  }
  const links: LinkQuestion[] = [];
  for (const agent of link) {
    const plan = await (await propose(here.context(true), "link", { agent })).show();
    links.push({ action: "link", agent, workspace: workspace.name, plan });
  }
  const only = parts.length === 1 ? parts[0] : undefined;
  const together = { action: "together", workspace: workspace.name, parts, links } as const;
  await requireYes(host, only && links.length === 0 ? only : together, only && subjects[0]);
  return consents;
}

/** The change stands even so, and must not read as failed. */
function unknownDelivery(error: unknown): DeliveryOverview {
  const notes = [expectedFailure(error).message];
  const none = { agents: [], steps: [], omissions: [], packages: [], incomplete: [], statuses: [] };
  return { ...none, notes, unchanged: 0 };
}

/** Runs a change that may link agents, and tells what they got. Null when the person cancelled. */
export async function activate(
  { workspace }: WorkspaceSession,
  wanted: AgentId[] | undefined,
  change: (link: AgentId[]) => Promise<Updated[]>,
): Promise<Activated | null> {
  const linked = await agentsToLink(workspace, wanted ?? []);
  const taken = await unlessCancelled(change(linked));
  if (taken === null) {
    return null;
  }
  const extensions = taken.map(({ extension }) => extension);
  return { extensions, linked, delivery: await deliveryOverview(workspace).catch(unknownDelivery) };
}
