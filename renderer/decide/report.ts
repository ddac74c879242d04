import { agentsInWords } from "../../shared/agent-names.ts";
import { staysOff } from "../../shared/carry-over.ts";
import type { AgentId, DeliveryStatus } from "../../shared/delivery.ts";
import type { Activated } from "../../shared/ipc-results.ts";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { refKey } from "../../shared/workspace.ts";
import { showPanel } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";

const MOST_NAMES = 4;

/** A review, and the parts that were approved with it. */
export interface Answered {
  review: Review;
  ticked: { id: string }[];
}

export function someOf(names: string[]): string {
  const rest = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The name of one, or how many there are. */
export function subjectOf(rows: { name: string }[]): string {
  const [only, ...others] = rows;
  return only && others.length === 0 ? only.name : count(rows.length, "extension");
}

/** Adds to a message the parts that stay off. Among several, each is named with its extension. */
export function withPartsOff(message: string, answered: Answered[]): string {
  const isSeveral = answered.length > 1;
  const names = answered.flatMap(({ review, ticked }) =>
    staysOff(review, ticked).map((name) => (isSeveral ? `${name} in ${review.name}` : name)),
  );
  const listed = someOf(names.map((name) => name.replace(/^The /, "the ")));
  return names.length === 0 ? message : `${message} Stays off: ${listed}.`;
}

function headingOf({ state }: DeliveryStatus): string {
  if (state === "delivered") {
    return "Delivered";
  }
  return state === "partial" ? "Partly delivered" : "Not delivered";
}

/** Such as "Delivered to Claude Code and Codex: a, b." Agents that got the same share a sentence. */
function deliveryNews({ extensions, delivery }: Activated): string[] {
  const names = new Map(extensions.map((row) => [refKey(row), row.name]));
  return [...new Set(delivery.statuses.map(headingOf))].flatMap((heading) => {
    const statuses = delivery.statuses.filter((status) => headingOf(status) === heading);
    const gotBy = (id: AgentId): string =>
      someOf(
        statuses.flatMap(({ agent, extension }) => (agent === id && names.get(extension)) || []),
      );
    return [...new Set(delivery.agents.map(gotBy))].filter(Boolean).map((what) => {
      const agents = delivery.agents.filter((id) => gotBy(id) === what);
      return `${heading} to ${agentsInWords(agents)}: ${what}.`;
    });
  });
}

export function reportActivated(activated: Activated, answered: Answered[]): void {
  const { extensions, delivery } = activated;
  const keys = new Set(extensions.map(refKey));
  const isShort = delivery.statuses.some(
    ({ extension, state }) => keys.has(extension) && state !== "delivered",
  );
  const isUnlinked = delivery.agents.length === 0;
  const enabled = `${subjectOf(extensions)} ${extensions.length === 1 ? "is" : "are"} enabled.`;
  const label = isUnlinked ? "Link an agent to use it" : "See what is missing";
  showToast({
    tone: isShort ? "info" : "success",
    message: withPartsOff(enabled, answered),
    hint: deliveryNews(activated).join(" ") || undefined,
    link: isUnlinked || isShort ? { label, run: () => showPanel("agents") } : undefined,
  });
}
