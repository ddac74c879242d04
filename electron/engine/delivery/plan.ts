import { homedir } from "node:os";
import {
  AGENT_IDS,
  type AgentId,
  type DeliveryOverview,
  type DeliveryPlan,
  type DeliveryStatus,
  type LinkOptions,
  type Omission,
  type PlanStep,
} from "../../../shared/delivery.ts";
import { joinHints } from "../../../shared/hint.ts";
import { ADAPTERS } from "../agents/table.ts";
import { isInside } from "../base/files/inside.ts";
import { findRepository } from "../base/git-repository.ts";
import { repositoryOf } from "../base/git-worktree.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Deliveries, Link, Offer } from "../state/deliveries-schema.ts";
import { readLedger } from "../state/ledger.ts";
import { cautionsFor } from "./cautions.ts";
import { checkoutHook } from "./checkout-hook.ts";
import { Commits } from "./commits.ts";
import { type Destination, Destinations, shownPath } from "./destinations.ts";
import { overrulingEntries } from "./forms/overruling.ts";
import { notesFor } from "./list-agents.ts";
import { BUILT_IN, gatherOffers } from "./offers.ts";
import { type CopyPlan, isInHome, planCopies } from "./plan-copies.ts";
import { type FileChange, planEntries } from "./plan-entries.ts";
import { placeRelays, withAdoptedRules } from "./relays.ts";
import { incompleteAmong, type Scope, type Subject, statusesOf, subjectsOf } from "./statuses.ts";
import { Survey } from "./survey.ts";
import { outOfTrackedConfigs, usersPlaces } from "./tracked-configs.ts";
import { followFolder, withBroughtAlong } from "./user-folders.ts";
import { wantedEntries } from "./wanted-entries.ts";
import { marketplaceEntries } from "./whole/marketplace.ts";
import { trackedNote } from "./wording.ts";

export interface LinkChange {
  link?: AgentId[];
  unlink?: AgentId[];
  /** For the agents in `link`. An option that is left out stays as it was. */
  options?: Partial<LinkOptions>;
  /** Nobody reads statuses, notes or omissions, so stored offers will do, whose hints are text. */
  stepsOnly?: boolean;
}

/** For all agents, unless it names one. */
interface Note {
  agent?: AgentId;
  text: string;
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
  notes: Note[];
  /** The extensions whose status the plan gives. */
  subjects: Subject[];
}

export function linksAfter(
  links: Link[],
  { link = [], unlink = [], options = {} }: LinkChange,
): Link[] {
  return AGENT_IDS.filter((agent) => !unlink.includes(agent)).flatMap((agent) => {
    const known = links.find((each) => each.agent === agent);
    if (!link.includes(agent)) {
      return known ?? [];
    }
    return {
      agent,
      builtIn: options.builtIn ?? known?.builtIn ?? false,
      userFolder: known?.userFolder ?? ADAPTERS[agent].userFolder(),
    };
  });
}

function assertLinkable(survey: Survey, { agent, userFolder }: Link): void {
  const { places } = ADAPTERS[agent];
  const { skills } = places(survey.workspace, userFolder);
  const { refusal } = survey.destinations.follow(skills);
  if (refusal !== undefined) {
    throw refusal;
  }
}

/** Agents that miss the same part for the same reason share a row. */
function omissionsOf(offers: Offer[]): Omission[] {
  const rows = new Map<string, Omission>();
  for (const { extension, omissions } of offers) {
    for (const { agent, part, ...why } of omissions.filter(({ cause }) => cause !== "harmless")) {
      const reason = joinHints(why.reason, why.hint);
      const key = JSON.stringify([extension, part, reason]);
      rows.set(key, { extension, agents: [...(rows.get(key)?.agents ?? []), agent], part, reason });
    }
  }
  return [...rows.values()];
}

function notesOf({ workspace, links }: Survey, offers: Offer[]): Note[] {
  const packaged = new Set(offers.flatMap(({ packages }) => packages.map(({ agent }) => agent)));
  return links.flatMap((link) => {
    const { agent } = link;
    const packageNote = packaged.has(agent) ? ADAPTERS[agent].packages?.note : undefined;
    const texts = [...notesFor(workspace, agent, link), ...(packageNote ? [packageNote] : [])];
    return texts.map((text) => ({ agent, text }));
  });
}

/** A project writes nothing outside itself, but for entries in the user's own configs. */
function configLocator(survey: Survey, state: Deliveries): (file: string) => Destination {
  if (survey.workspace.personal) {
    return (file) => survey.destinations.follow(file);
  }
  const home = { ...survey.workspace, root: homedir(), personal: true };
  const users = new Destinations(home);
  const usersFiles = [...survey.links, ...state.links]
    .map(usersPlaces)
    .flatMap(({ settings, hooks, mcpConfigs }) => [
      settings,
      hooks,
      ...mcpConfigs.map(({ file }) => file),
    ])
    .filter((file) => file !== undefined)
    .flatMap((file) => [file, users.follow(file).path]);
  // A worktree hears of a changed link only after its project, so only its records name the old files.
  const recorded = state.entries.map(({ file }) => file);
  usersFiles.push(...recorded.filter((file) => !isInside(survey.workspace.root, file)));
  return (file) => (usersFiles.includes(file) ? users : survey.destinations).follow(file);
}

/** Compares what the ledger approves with what is in the agents' folders. Only reads. */
export async function prepareWork(
  workspace: Workspace,
  change: LinkChange,
  scope: Scope = "enabled",
): Promise<Work> {
  const ledger = readLedger(workspace);
  const stored = readDeliveries(workspace);
  const links = linksAfter(stored.links, change).map((link) =>
    followFolder(link, change.link?.includes(link.agent) ?? false),
  );
  const state = withBroughtAlong(stored, links);
  // A bare repository holds the links of its worktrees, and has no place for deliveries.
  const survey = new Survey(workspace, repositoryOf(workspace.root)?.isBare ? [] : links);
  for (const link of survey.links.filter(({ agent }) => change.link?.includes(agent))) {
    assertLinkable(survey, link);
  }

  const commits = new Commits(survey, state);
  const reusable = state.offers.filter((offer) => change.stepsOnly || offer.omissions.length === 0);
  const offered = await gatherOffers(survey, ledger, reusable);
  const copies = planCopies(survey, offered, state, commits);
  const { wanted, omissions } = wantedEntries(survey, offered.offers, (path) =>
    commits.mayBeTracked(path),
  );
  wanted.push(...links.flatMap((link) => marketplaceEntries(workspace, link, offered.offers)));
  wanted.push(...overrulingEntries(survey, offered.offers));
  wanted.push(...withAdoptedRules(placeRelays(survey, offered.offers, state), ledger));
  const inConfigs = state.entries.filter(({ kind }) => kind !== "exclude" && kind !== "git-hook");
  const placed = outOfTrackedConfigs(survey, wanted, inConfigs, commits);
  const configs = planEntries(survey, placed, inConfigs, configLocator(survey, state));

  const files = configs
    .flatMap(({ after }) => after.map(({ file }) => file))
    .filter((file) => isInside(workspace.root, file));
  const delivered = [...copies.kept, ...copies.changes.flatMap(({ after }) => after ?? [])];
  const outside = delivered.filter((copy) => !isInHome(copy) && copy.git !== "withdrawn");
  const exclusion = commits.exclusion(
    outside.map(({ path }) => path),
    files,
  );
  const inGit = state.entries.filter(({ kind }) => kind === "exclude");
  // A worktree's is in its project, which may have been moved.
  const excludeFile = workspace.worktree && findRepository(workspace.root)?.excludeFile;
  const hooked = state.entries.filter(({ kind }) => kind === "git-hook");
  const checkout = checkoutHook(workspace, links, change.stepsOnly ? hooked : undefined);
  const cautions = cautionsFor(workspace, links);
  return {
    state,
    links,
    offers: offered.offers.filter(({ extension }) => extension !== BUILT_IN),
    copies,
    configs: [...configs, ...planEntries(survey, checkout.wanted, hooked, (path) => ({ path }))],
    excludes: planEntries(survey, exclusion, inGit, (path) => ({ path: excludeFile ?? path })),
    omissions: [...omissionsOf(offered.offers), ...omissions],
    notes: [
      ...(change.stepsOnly ? [] : notesOf(survey, offered.offers)),
      ...copies.kept
        .filter(({ git }) => git !== undefined)
        .map(({ path, git }) => ({
          text: trackedNote(shownPath(workspace, path), git === "withdrawn"),
        })),
      ...checkout.notes.map((text) => ({ text })),
      ...commits.notes(files).map((text) => ({ text })),
      ...cautions.map(({ agent, message, hint }) => ({ agent, text: `${message} ${hint}` })),
    ],
    subjects: change.stepsOnly
      ? []
      : await subjectsOf(survey, ledger, offered.offers, scope, omissions),
  };
}

function stepsOf({ copies, configs, excludes }: Work): PlanStep[] {
  return [
    ...copies.changes.map((change) => change.step),
    ...copies.conflicts,
    ...[...configs, ...excludes].flatMap((change) => change.steps),
  ];
}

/** Once the work is applied, only its conflicts are left to do. */
export function describeWork(work: Work, isApplied: boolean = false): DeliveryPlan {
  const { links, copies, configs, omissions, notes, subjects } = work;
  const steps = stepsOf(work);
  const open = isApplied ? steps.filter(({ action }) => action === "conflict") : steps;
  return {
    agents: links.map((link) => link.agent),
    steps,
    omissions,
    packages: statusesOf(
      subjects.filter(({ isComposite }) => isComposite),
      open,
    ),
    incomplete: incompleteAmong(subjects),
    notes: notes.map(({ text }) => text),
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

export async function deliveryOverview(workspace: Workspace): Promise<DeliveryOverview> {
  const work = await prepareWork(workspace, {}, "all");
  return { ...describeWork(work), statuses: statusesOf(work.subjects, stepsOf(work)) };
}

/** The state of every extension in every linked agent. Changes nothing. */
export async function deliveryStatuses(workspace: Workspace): Promise<DeliveryStatus[]> {
  const work = await prepareWork(workspace, {}, "all");
  return statusesOf(work.subjects, stepsOf(work));
}
