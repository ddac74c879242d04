import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId, DeliveryPlan } from "../../../shared/delivery.ts";
import { type Hint, suggest } from "../../../shared/hint.ts";
import type { Workspace } from "../base/workspace.ts";
import { shownPath } from "./destinations.ts";
import { describeWork, prepareWork, type Work } from "./plan.ts";

function unchangedFor(workspace: Workspace, { copies, configs }: Work, target: AgentId): number {
  const inConflict = new Set(copies.conflicts.map(({ path }) => path));
  const kept = copies.kept.filter(({ path }) => !inConflict.has(shownPath(workspace, path)));
  const entries = configs.flatMap(({ after, steps }) =>
    after.filter(({ name }) => !steps.some(({ entry }) => entry === name)),
  );
  return [...kept, ...entries].filter(({ agents }) => agents.includes(target)).length;
}

/** The part of the plan that concerns one agent, as if it were linked. Changes nothing. */
export async function planFor(workspace: Workspace, target: AgentId): Promise<DeliveryPlan> {
  const work = await prepareWork(workspace, { link: [target] });
  const { steps, omissions, packages, incomplete } = describeWork(work);
  const notes: Hint[] = work.notes
    .filter(({ agent = target }) => agent === target)
    .map(({ text }) => text);
  if (!work.state.links.some(({ agent }) => agent === target)) {
    const name = agentName(target);
    notes.unshift(suggest(`${name} is not linked. This is what a link would do.`, "link", target));
  }
  return {
    agents: [target],
    steps: steps.filter(({ agents }) => agents.includes(target)),
    omissions: omissions
      .filter(({ agents }) => agents.includes(target))
      .map((omission) => ({ ...omission, agents: [target] })),
    packages: packages.filter(({ agent }) => agent === target),
    incomplete: incomplete.filter(({ agent }) => agent === target),
    notes,
    unchanged: unchangedFor(workspace, work, target),
  };
}
