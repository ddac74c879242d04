import type { AgentId, PlanStep } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { type Hint, suggest } from "../../../shared/hint.ts";
import { exists } from "../base/files/exists.ts";
import type { Item, Offer, OwnedCopy } from "../state/deliveries-schema.ts";
import type { Commits } from "./commits.ts";
import { type Destination, shownPath } from "./destinations.ts";
import { type Content, type Fingerprint, type Found, matches } from "./found.ts";
import { BUILT_IN, contentKey, type Offered } from "./offers.ts";
import type { Survey } from "./survey.ts";

type Subject = Pick<OwnedCopy, "path" | "kind" | "agents" | "extension">;

interface WantedCopy extends Subject, Fingerprint, Destination {}

export interface CopyChange {
  step: PlanStep;
  path: string;
  /** The record now, and once the change is made. */
  before?: OwnedCopy;
  after?: OwnedCopy;
  content?: Content;
  /** The copy of a plugin whose own files the new one takes over. */
  heirOf?: string;
}

export interface CopyPlan {
  changes: CopyChange[];
  conflicts: PlanStep[];
  /** The records that no change concerns. */
  kept: OwnedCopy[];
  unchanged: number;
}

interface Planning extends CopyPlan {
  survey: Survey;
  contents: Offered["contents"];
  isTracked(path: string): boolean;
  unignored: Map<string, string>;
}

const SAME_NAME = "Disable one of the two, or import one with --as.";
const EDITED = "It was edited. The edited copy goes to the trash.";

function stepOf(survey: Survey, action: PlanStep["action"], subject: Subject): PlanStep {
  const { kind, path, agents, extension } = subject;
  return { action, kind, path: shownPath(survey.workspace, path), agents, extension };
}

function addConflict(planning: Planning, subject: Subject, reason: string, hint: Hint): void {
  planning.conflicts.push({ ...stepOf(planning.survey, "conflict", subject), reason, hint });
}

function withAgent(agents: AgentId[], agent: AgentId): AgentId[] {
  return agents.includes(agent) ? agents : [...agents, agent];
}

/** An agent knows skills by name, in whichever of its folders they lie. A lone one keeps its name. */
function nameClashes(offers: Offer[]): (item: Item) => Refusal | undefined {
  const holders = new Map<string, string>();
  for (const { extension, items } of offers.filter((offer) => offer.extension !== BUILT_IN)) {
    for (const { agent, name } of items.filter(({ kind, folder }) => kind === "skill" && !folder)) {
      holders.set(`${agent}/${name}`, extension);
    }
  }
  return ({ agent, name, folder }) => {
    const holder = folder === "pluginSkills" ? holders.get(`${agent}/${name}`) : undefined;
    return holder === undefined
      ? undefined
      : new Refusal("name-taken", `${holder} has this name too.`, SAME_NAME);
  };
}

/** By real path. Agents that share a folder share the copy. */
function claimsOf(survey: Survey, { offers }: Offered): Map<string, WantedCopy[]> {
  const claims = new Map<string, WantedCopy[]>();
  const clashOf = nameClashes(offers);
  for (const offer of offers) {
    const extension = offer.extension === BUILT_IN ? undefined : offer.extension;
    for (const item of offer.items) {
      const destination = { refusal: clashOf(item), ...survey.destinationOf(item) };
      const rivals = claims.get(destination.path) ?? [];
      const last = rivals.at(-1);
      if (last !== undefined && last.extension === extension && last.digest === item.digest) {
        last.agents = withAgent(last.agents, item.agent);
      } else {
        rivals.push({ ...item, ...destination, extension, agents: [item.agent] });
      }
      claims.set(destination.path, rivals);
    }
  }
  return claims;
}

/** Settles what a crash, or a link that was made since, left open. Undefined: it is not ours. */
function confirm(record: OwnedCopy, found: Found, isSure: boolean): OwnedCopy | undefined {
  const { pending, ...settled } = record;
  const digest = [record.digest, pending].find((each) => each && each === found?.digest);
  if (digest !== undefined) {
    return { ...settled, digest };
  }
  return isSure && record.digest !== undefined ? settled : undefined;
}

/** The marketplace lies in Plugseal's home, where everything is ours and git has no say. */
export function isInHome({ kind }: Pick<OwnedCopy, "kind">): boolean {
  return kind === "plugin" || kind === "marketplace";
}

async function ownedCopies(
  planning: Planning,
  records: OwnedCopy[],
): Promise<Map<string, OwnedCopy>> {
  const { survey } = planning;
  const owned = new Map<string, OwnedCopy>();
  for (const record of records) {
    const { path, refusal }: Destination = isInHome(record)
      ? record
      : survey.destinations.copy(record.path);
    if (refusal === undefined) {
      // What git has put in its place since belongs to the repository.
      const isSure = path === record.path && !planning.isTracked(path);
      const confirmed = confirm({ ...record, path }, await survey.find(path, record.kind), isSure);
      if (confirmed !== undefined) {
        owned.set(path, confirmed);
      }
    } else if (exists(path)) {
      addConflict(planning, record, refusal.message, refusal.hint);
      planning.kept.push(record);
    }
  }
  return owned;
}

async function planRemoval(planning: Planning, before: OwnedCopy): Promise<void> {
  const found = await planning.survey.find(before.path, before.kind);
  // What git tracks belongs to the repository, even with the bytes that were delivered.
  if (found !== undefined && !planning.isTracked(before.path)) {
    const edit = found.digest === before.digest ? {} : { edited: true, reason: EDITED };
    const step = { ...stepOf(planning.survey, "remove", before), ...edit };
    planning.changes.push({ step, path: before.path, before });
  }
}

function changeOf(
  wanted: WantedCopy,
  before: OwnedCopy | undefined,
  found: Found,
): Pick<PlanStep, "action" | "edited" | "reason"> {
  if (before === undefined) {
    return { action: "write" };
  }
  if (found === undefined) {
    return { action: "repair", reason: "It is missing." };
  }
  if (found.digest !== before.digest) {
    return { action: "repair", edited: true, reason: EDITED };
  }
  return found.digest === wanted.digest
    ? { action: "update", reason: "A file lacks its execute bit." }
    : { action: "update" };
}

async function planCopy(planning: Planning, wanted: WantedCopy, before?: OwnedCopy): Promise<void> {
  const { path, kind, agents, extension, digest } = wanted;
  const after = { path, kind, agents, extension, digest };
  const found = await planning.survey.find(path, kind);
  const unignoredBy = planning.isTracked(path) ? undefined : planning.unignored.get(path);
  if (unignoredBy !== undefined) {
    const reason = `${unignoredBy} lets this path into commits, whatever git's exclude file says.`;
    addConflict(planning, wanted, reason, "Ignore this path below that line, and sync again.");
    await (before && planRemoval(planning, before));
  } else if (before !== undefined && matches(found, wanted)) {
    planning.kept.push(after);
    planning.unchanged += 1;
  } else if (planning.isTracked(path)) {
    const reason = "Git tracks this path, so a copy there could not be kept out of commits.";
    addConflict(planning, wanted, reason, "Rename it or remove it from git, and sync again.");
    planning.kept.push(...(before === undefined ? [] : [before]));
  } else if (before === undefined && found !== undefined) {
    const reason = "Something that Plugseal did not write has this name.";
    addConflict(
      planning,
      wanted,
      reason,
      suggest("Adopt, rename or remove it, and sync again.", "sync"),
    );
  } else {
    const step = {
      ...stepOf(planning.survey, "write", wanted),
      ...changeOf(wanted, before, found),
    };
    const content = planning.contents.get(contentKey(wanted));
    planning.changes.push({ step, path, before, after, content });
  }
}

/** A copy from before that is wanted again is taken back, and one that is replaced stays. */
async function planInHome(
  planning: Planning,
  wanted: WantedCopy,
  owned: OwnedCopy[],
): Promise<void> {
  const { survey } = planning;
  const { path, kind, agents, extension, digest } = wanted;
  const after = { path, kind, agents, extension, digest };
  const found = await survey.find(path, kind);
  if (matches(found, wanted)) {
    planning.kept.push(after);
    planning.unchanged += 1;
    return;
  }
  const own = owned.find((each) => each.path === path) ?? (found && after);
  const earlier = owned.find((each) => each.kind === kind && each.extension === extension);
  const isNext = own === undefined && earlier !== undefined;
  const step = {
    ...stepOf(survey, "update", wanted),
    ...(!isNext && changeOf(wanted, own, found)),
  };
  const content = planning.contents.get(contentKey(wanted));
  const heirOf = kind === "plugin" ? (own ?? earlier)?.path : undefined;
  planning.changes.push({ step, path, before: own, after, content, heirOf });
}

/** The extension that has the name keeps it. A built-in skill gives way. */
function settleClaim(
  planning: Planning,
  rivals: WantedCopy[],
  holder?: string,
): WantedCopy | undefined {
  const winner = rivals.find(({ extension }) => holder && extension === holder) ?? rivals[0];
  for (const rival of rivals) {
    if (rival.refusal !== undefined) {
      addConflict(planning, rival, rival.refusal.message, rival.refusal.hint);
    } else if (rival !== winner && rival.extension !== undefined) {
      const reason = `${winner?.extension} has this name too.`;
      addConflict(planning, rival, reason, SAME_NAME);
    }
  }
  return winner?.refusal === undefined ? winner : undefined;
}

export async function planCopies(
  survey: Survey,
  offered: Offered,
  records: OwnedCopy[],
  commits: Commits,
): Promise<CopyPlan> {
  const claims = claimsOf(survey, offered);
  const planning: Planning = {
    survey,
    contents: offered.contents,
    isTracked: (path) => commits.isTracked(path),
    unignored: commits.unignored([...claims.keys()]),
    changes: [],
    conflicts: [],
    kept: [],
    unchanged: 0,
  };
  const owned = await ownedCopies(planning, records);
  const inHome = [...owned.values()].filter(isInHome);
  for (const [path, rivals] of claims) {
    const wanted = settleClaim(planning, rivals, owned.get(path)?.extension);
    if (wanted !== undefined) {
      await (isInHome(wanted)
        ? planInHome(planning, wanted, inHome)
        : planCopy(planning, wanted, owned.get(path)));
      owned.delete(path);
    }
  }
  const renewed = new Set(
    [...claims.values()]
      .flat()
      .filter(isInHome)
      .map((each) => each.extension),
  );
  for (const record of owned.values()) {
    if (record.kind !== "plugin") {
      await planRemoval(planning, record);
    } else if (!renewed.has(record.extension)) {
      const step = stepOf(survey, "remove", record);
      planning.changes.push({ step, path: record.path, before: record });
    }
  }
  return planning;
}
