import type { AgentStatus, DeliveryPlan, DeliveryStatus } from "../../shared/delivery.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { reportApplied } from "./report-applied.ts";

const MOST_NAMES = 6;

function listed(heading: string, statuses: DeliveryStatus[]): string[] {
  const names = statuses
    .slice(0, MOST_NAMES)
    .map(({ extension }) => extension.replace(/^\w+:/, ""));
  const rest = statuses.length - names.length;
  return names.length > 0
    ? [`${heading}: ${names.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}.`]
    : [];
}

/** Names what the agent has now, which includes what another agent's link had put in place. */
export async function reportLinked({ id, label }: AgentStatus, plan: DeliveryPlan): Promise<void> {
  const now = await call("planSync", {});
  const its = (now.ok ? now.value.statuses : []).filter(({ agent }) => agent === id);
  const news = [
    ...listed(
      "Delivered",
      its.filter(({ state }) => state === "delivered"),
    ),
    ...listed(
      "Partly delivered",
      its.filter(({ state }) => state === "partial"),
    ),
  ];
  reportApplied(`${label} is linked.`, plan, news.join(" "));
}

/** The native confirmation is the only question. */
export async function link(agent: AgentStatus): Promise<void> {
  const outcome = await attempt("linkAgent", { agent: agent.id, builtIn: agent.builtIn });
  if (outcome.ok && outcome.value !== null) {
    await reportLinked(agent, outcome.value);
  }
}
