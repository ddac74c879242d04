import { agentName } from "../../../shared/agent-names.ts";
import type { AgentStatus, DeliveryPlan, LinkOptions } from "../../../shared/delivery.ts";
import { count } from "../../../shared/wording.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import {
  listAgents,
  previewSync,
  readStatuses,
  syncDeliveries,
  unlink as unlinkNamed,
} from "../../engine/api/deliveries.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { columns, section } from "../output/layout.ts";
import { planLines } from "../output/plan-text.ts";
import { statusLines } from "../output/status-text.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface ChangeOptions extends GlobalOptions, Partial<LinkOptions> {
  dryRun?: boolean;
  startCheck?: boolean;
}

const ALWAYS_CHECKS = "--no-start-check has no effect: every link checks what the agent loads.";

function notLinked(options: GlobalOptions): string {
  return `No agent is linked. Link one: ${suggestion(options, "link")} <agent>`;
}

function summaryOf({ agents, steps, unchanged }: DeliveryPlan, options: GlobalOptions): string[] {
  if (steps.length > 0) {
    return [];
  }
  return agents.length === 0
    ? [notLinked(options)]
    : [`Nothing to do: ${count(unchanged, "delivery is", "deliveries are")} in place.`];
}

function planned(plan: DeliveryPlan, options: GlobalOptions): Report {
  return { json: plan, lines: () => [...summaryOf(plan, options), ...planLines(plan, false)] };
}

function applied(plan: DeliveryPlan, options: GlobalOptions, heading: string[]): Report {
  const report = { json: plan, lines: () => [...heading, ...planLines(plan, true)] };
  const conflicts = plan.steps.filter(({ action }) => action === "conflict").length;
  if (conflicts === 0) {
    return report;
  }
  const message = `${count(conflicts, "conflict was", "conflicts were")} left alone. Everything else was done.`;
  const hint = `Settle each one, and run: ${suggestion(options, "sync")}`;
  return { ...report, error: { code: "delivery-conflict", message, hint } };
}

export async function plan(options: GlobalOptions & { target?: string }): Promise<Report> {
  return planned(await previewSync(workspaceOf(options), options.target), options);
}

export async function status(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { isLinked, statuses, notCovered } = await readStatuses(workspace);
  const empty = isLinked
    ? `No extension is installed. Add one: ${suggestion(options, "install")} <source>`
    : notLinked(options);
  return {
    json: { workspace: workspace.root, statuses, notCovered },
    lines: () => [
      ...(statuses.length > 0 ? statusLines(statuses) : [empty]),
      ...section("Not covered", notCovered),
    ],
  };
}

export async function sync(options: ChangeOptions): Promise<Report> {
  if (options.dryRun) {
    return plan(options);
  }
  const done = await syncDeliveries(workspaceOf(options));
  return applied(done, options, summaryOf(done, options));
}

export async function link(agent: string, options: ChangeOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "link", { ...options, agent });
  if (options.dryRun) {
    return planned(await proposal.show(), options);
  }
  const heading = `${agentName(proposal.agent)} is linked to ${proposal.workspace.name}.`;
  const ignored = options.startCheck === false ? [ALWAYS_CHECKS] : [];
  // The command names the agent, which is its confirmation.
  const done = await commit(proposal, { pinned: true });
  return applied(done, options, [heading, ...ignored, ...deliveredLines(done)]);
}

/** By name, as the path of a plugin's copy is a hash. What is delivered in part is listed apart. */
function deliveredLines({ steps, incomplete }: DeliveryPlan): string[] {
  const keys = new Set(
    steps.flatMap(({ action, extension }) => (action !== "remove" && extension) || []),
  );
  for (const { extension } of [
    ...incomplete,
    ...steps.filter(({ action }) => action === "conflict"),
  ]) {
    keys.delete(extension ?? "");
  }
  return keys.size > 0 ? [`Delivered: ${[...keys].join(", ")}`] : [];
}

export async function unlink(name: string, options: ChangeOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { agent, plan } = await unlinkNamed(workspace, name, options.dryRun);
  const heading = `${agentName(agent)} is not linked to ${workspace.name}.`;
  return options.dryRun ? planned(plan, options) : applied(plan, options, [heading]);
}

function agentRow({
  id,
  label,
  detected,
  linked,
  deliveries,
  builtIn,
  startCheck,
}: AgentStatus): Span[] {
  const extras = [builtIn && "built-in skills", startCheck && "start check"].filter(Boolean);
  const state = ["linked", count(deliveries, "delivery", "deliveries"), ...extras].join(", ");
  const found = detected ? "installed" : styled("dim", "not found");
  return [id, label, found, linked ? styled("green", state) : styled("dim", "not linked")];
}

export async function agents(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const all = listAgents(workspace);
  const notes = all.filter(({ linked }) => linked).flatMap((agent) => agent.notes);
  const gaps = all.flatMap(({ notCovered }) => notCovered ?? []);
  const nextStep = all.some(({ linked }) => linked) ? [] : ["", notLinked(options)];
  return {
    json: { workspace: workspace.root, agents: all },
    lines: () => [
      ...columns(all.map(agentRow)),
      ...section("Note", notes),
      ...section("Not covered", gaps),
      ...nextStep,
    ],
  };
}
