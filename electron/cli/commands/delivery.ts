import { agentName } from "../../../shared/agent-names.ts";
import type { AgentStatus, DeliveryPlan, LinkOptions } from "../../../shared/delivery.ts";
import { count } from "../../../shared/wording.ts";
import { requireAgent } from "../../engine/agents/table.ts";
import { listAgents } from "../../engine/delivery/list-agents.ts";
import { deliveryStatuses, planDelivery } from "../../engine/delivery/plan.ts";
import { planFor } from "../../engine/delivery/plan-for.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../../engine/delivery/sync.ts";
import { hasDeliveries } from "../../engine/state/deliveries-path.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { columns, section } from "../output/layout.ts";
import { planLines } from "../output/plan-text.ts";
import { statusLines } from "../output/status-text.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface ChangeOptions extends GlobalOptions, Partial<LinkOptions> {
  dryRun?: boolean;
}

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
  const workspace = workspaceOf(options);
  const target = options.target === undefined ? undefined : requireAgent(options.target);
  return planned(await (target ? planFor(workspace, target) : planDelivery(workspace)), options);
}

export async function status(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const statuses = await deliveryStatuses(workspace);
  const empty = hasDeliveries(workspace)
    ? `No extension is installed. Add one: ${suggestion(options, "install")} <source>`
    : notLinked(options);
  return {
    json: { workspace: workspace.root, statuses },
    lines: () => (statuses.length > 0 ? statusLines(statuses) : [empty]),
  };
}

export async function sync(options: ChangeOptions): Promise<Report> {
  if (options.dryRun) {
    return plan(options);
  }
  const done = await syncDeliveries(workspaceOf(options));
  return applied(done, options, summaryOf(done, options));
}

export async function link(name: string, options: ChangeOptions): Promise<Report> {
  const agent = requireAgent(name);
  const workspace = workspaceOf(options);
  if (options.dryRun) {
    return planned(await planDelivery(workspace, { link: [agent], options }), options);
  }
  const heading = `${agentName(agent)} is linked to ${workspace.name}.`;
  return applied(await linkAgent(workspace, agent, options), options, [heading]);
}

export async function unlink(name: string, options: ChangeOptions): Promise<Report> {
  const agent = requireAgent(name);
  const workspace = workspaceOf(options);
  if (options.dryRun) {
    return planned(await planDelivery(workspace, { unlink: [agent] }), options);
  }
  const heading = `${agentName(agent)} is not linked to ${workspace.name}.`;
  return applied(await unlinkAgent(workspace, agent), options, [heading]);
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
  const nextStep = all.some(({ linked }) => linked) ? [] : ["", notLinked(options)];
  return {
    json: { workspace: workspace.root, agents: all },
    lines: () => [...columns(all.map(agentRow)), ...section("Note", notes), ...nextStep],
  };
}
