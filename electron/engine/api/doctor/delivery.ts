import { agentName, agentNames } from "../../../../shared/agent-names.ts";
import {
  AGENT_IDS,
  type DeliveryStatus,
  groupParts,
  type PlanStep,
  stateName,
} from "../../../../shared/delivery.ts";
import { joinHints, suggest } from "../../../../shared/hint.ts";
import { count } from "../../../../shared/wording.ts";
import type { Workspace } from "../../base/workspace.ts";
import { cautionsFor } from "../../delivery/cautions.ts";
import { planDelivery } from "../../delivery/plan.ts";
import { faultOfStep, syncHint } from "../../delivery/wording.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { hasDeliveries } from "../../state/deliveries-path.ts";
import type { Check } from "./check.ts";

function checkStep(step: PlanStep): Check {
  const id = ["delivery", step.path, step.entry].filter(Boolean).join("/");
  const hint = step.hint ?? syncHint(step);
  return { id, status: "failed", message: faultOfStep(step).message, hint };
}

/** Never `failed`: what is broken about it is a step or an extension, which has its own check. */
function checkPackage({ extension, agent, state, reason, hint }: DeliveryStatus): Check {
  const message =
    `${extension} is ${stateName(state)} in ${agentName(agent)}. ${reason ?? ""}`.trim();
  const status = state === "delivered" || state === "disabled" ? "ok" : "warning";
  return { id: `package/${extension}/${agent}`, status, message, hint };
}

/** One check for each thing in an agent's own files, with the extensions that it holds back. */
function checkRestrictions(incomplete: DeliveryStatus[]): Check[] {
  return AGENT_IDS.flatMap((agent) => {
    const held = incomplete
      .filter((status) => status.agent === agent)
      .flatMap(({ extension, parts = [] }) => parts.map((part) => ({ ...part, part: extension })))
      .filter(({ cause }) => cause === "forbidden" || cause === "untrusted");
    return groupParts(held).map(({ parts, cause, reason, hint }, index): Check => {
      const message = `${reason} That holds back parts of ${[...new Set(parts)].join(", ")}.`;
      return { id: `${cause}/${agent}/${index}`, status: "warning", message, hint };
    });
  });
}

export async function checkDeliveries(workspace: Workspace): Promise<Check[]> {
  const cautions = cautionsFor(workspace, readDeliveries(workspace).links).map(
    ({ file, message, hint }): Check => ({
      id: `caution/${file}`,
      status: "warning",
      message,
      hint,
    }),
  );
  if (!hasDeliveries(workspace)) {
    const hint = suggest("See those that you can link.", "agents");
    return [{ id: "delivery", status: "ok", message: "No agent is linked.", hint }, ...cautions];
  }
  const { agents, steps, omissions, packages, incomplete, notes, unchanged } =
    await planDelivery(workspace);
  const linked = agentNames(agents) || "No agent";
  const message = `Linked: ${linked}. In place: ${count(unchanged, "delivery", "deliveries")}.`;
  return [
    { id: "delivery", status: "ok", message, hint: joinHints(...notes) || undefined },
    ...cautions,
    ...steps.map(checkStep),
    ...packages.map(checkPackage),
    ...checkRestrictions(incomplete),
    ...omissions.map(
      ({ extension, agents: without, part, reason }): Check => ({
        id: `omission/${extension}/${without.join()}/${part}`,
        status: "warning",
        message: `${extension}: ${part} is not delivered to ${agentNames(without)}.`,
        hint: reason,
      }),
    ),
  ];
}
