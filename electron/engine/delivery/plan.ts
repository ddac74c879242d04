import {
  AGENT_IDS,
  type AgentId,
  type DeliveryPlan,
  type LinkOptions,
  type Omission,
} from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { readLedger } from "../trust/ledger.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ADAPTERS } from "./agents/table.ts";
import { cautionsFor } from "./cautions.ts";
import { Commits } from "./commits.ts";
import { readDeliveries } from "./deliveries.ts";
import type { Deliveries, Link, Offer } from "./deliveries-schema.ts";
import { instructionsEntry } from "./instructions.ts";
import { notesFor } from "./list-agents.ts";
import { BUILT_IN, gatherOffers } from "./offers.ts";
import { type CopyPlan, planCopies } from "./plan-copies.ts";
import { type FileChange, planEntries } from "./plan-entries.ts";
import { Survey } from "./survey.ts";
import { gatewayEntry, hookEntries, type WantedEntry } from "./wanted-entries.ts";

export interface LinkChange {
  link?: AgentId[];
  unlink?: AgentId[];
  /** For the agents in `link`. An option that is left out stays as it was. */
  options?: Partial<LinkOptions>;
}

/** A plan with all that it takes to apply it. */
export interface Work {
  state: Deliveries;
  links: Link[];
  offers: Offer[];
  copies: CopyPlan;
  configs: FileChange[];
  excludes: FileChange[];
  omissions: Omission[];
  notes: string[];
}

function linksAfter(links: Link[], { link = [], unlink = [], options = {} }: LinkChange): Link[] {
  return AGENT_IDS.filter((agent) => !unlink.includes(agent)).flatMap((agent) => {
    const known = links.find((each) => each.agent === agent);
    if (!link.includes(agent)) {
      return known ?? [];
    }
    return {
      agent,
      builtIn: options.builtIn ?? known?.builtIn ?? false,
      startCheck: options.startCheck ?? known?.startCheck ?? false,
      userFolder: known?.userFolder ?? ADAPTERS[agent].userFolder(),
    };
  });
}

function assertLinkable(survey: Survey, { agent, startCheck, userFolder }: Link): void {
  const { label, places } = ADAPTERS[agent];
  const { skills, hooks } = places(survey.workspace, userFolder);
  if (startCheck && hooks === undefined) {
    const message = `The start check is a hook, and Plugseal runs no hooks in ${label}.`;
    throw new Refusal(
      "usage",
      message,
      "Link it without the check. The gateway checks as it starts.",
    );
  }
  const { refusal } = survey.destinations.follow(skills);
  if (refusal !== undefined) {
    throw refusal;
  }
}

/** Agents that miss the same part for the same reason share a row. */
function omissionsOf(offers: Offer[]): Omission[] {
  const rows = new Map<string, Omission>();
  for (const { extension, omissions } of offers) {
    for (const { agent, part, reason } of omissions) {
      const key = JSON.stringify([extension, part, reason]);
      rows.set(key, { extension, agents: [...(rows.get(key)?.agents ?? []), agent], part, reason });
    }
  }
  return [...rows.values()];
}

function wantedEntries(
  survey: Survey,
  offers: Offer[],
  commits: Commits,
): { wanted: WantedEntry[]; omissions: Omission[] } {
  const { workspace, links, places } = survey;
  const wanted = [...places].map(([agent, its]) => gatewayEntry(workspace, agent, its));
  const omissions: Omission[] = [];
  for (const link of links) {
    const instructions = instructionsEntry(survey, link, offers, (path) =>
      commits.mayBeTracked(path),
    );
    wanted.push(
      ...hookEntries(workspace, link),
      ...(instructions.wanted ? [instructions.wanted] : []),
    );
    for (const { extension, settings } of offers) {
      if (instructions.obstacle && settings.some(({ agent }) => agent === link.agent)) {
        omissions.push({
          extension,
          agents: [link.agent],
          part: "The text of its instructions",
          reason: instructions.obstacle,
        });
      }
    }
  }
  return { wanted, omissions };
}

/** Compares what the ledger approves with what is in the agents' folders. Only reads. */
export async function prepareWork(workspace: Workspace, change: LinkChange): Promise<Work> {
  const ledger = readLedger(workspace);
  const state = readDeliveries(workspace);
  const links = linksAfter(state.links, change);
  const survey = new Survey(workspace, links);
  for (const link of links.filter(({ agent }) => change.link?.includes(agent))) {
    assertLinkable(survey, link);
  }

  const commits = new Commits(survey, state);
  const offered = await gatherOffers(survey, ledger, state.offers);
  const copies = await planCopies(survey, offered, state.copies, commits);
  const { wanted, omissions } = wantedEntries(survey, offered.offers, commits);
  const inConfigs = state.entries.filter(({ kind }) => kind !== "exclude");
  const configs = planEntries(survey, wanted, inConfigs, (file) =>
    survey.destinations.follow(file),
  );

  const files = configs.flatMap(({ after }) => after.map(({ file }) => file));
  const delivered = [...copies.kept, ...copies.changes.flatMap(({ after }) => after ?? [])];
  const exclusion = commits.exclusion([...delivered.map(({ path }) => path), ...files]);
  const inGit = state.entries.filter(({ kind }) => kind === "exclude");
  return {
    state,
    links,
    offers: offered.offers.filter(({ extension }) => extension !== BUILT_IN),
    copies,
    configs,
    excludes: planEntries(survey, exclusion, inGit, (path) => ({ path })),
    omissions: [...omissionsOf(offered.offers), ...omissions],
    notes: [
      ...links.flatMap(({ agent }) => notesFor(workspace, agent)),
      ...commits.notes(files),
      ...cautionsFor(workspace, links).map(({ message, hint }) => `${message} ${hint}`),
    ],
  };
}

export function describeWork({
  links,
  copies,
  configs,
  excludes,
  omissions,
  notes,
}: Work): DeliveryPlan {
  return {
    agents: links.map((link) => link.agent),
    steps: [
      ...copies.changes.map((change) => change.step),
      ...copies.conflicts,
      ...[...configs, ...excludes].flatMap((change) => change.steps),
    ],
    omissions,
    notes,
    unchanged: configs.reduce((sum, change) => sum + change.unchanged, copies.unchanged),
  };
}

/** What `sync` would do, after linking or unlinking if `change` says so. Changes nothing. */
export async function planDelivery(
  workspace: Workspace,
  change: LinkChange = {},
): Promise<DeliveryPlan> {
  return describeWork(await prepareWork(workspace, change));
}
