import { join } from "node:path";
import type { AgentId, PlanStep } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { type Hint, suggest } from "../../../shared/hint.ts";
import { exists } from "../base/files/exists.ts";
import type { Deliveries, Item, Offer, OwnedCopy } from "../state/deliveries-schema.ts";
import type { Commits } from "./commits.ts";
import { type Destination, shownPath } from "./destinations.ts";
import { type Content, type Fingerprint, type Found, matches } from "./found.ts";
import { BUILT_IN, contentKey, type Offered } from "./offers.ts";
import { confirm, listed, underGit } from "./owned-copy.ts";
import type { Survey } from "./survey.ts";
import { COMMIT_DELETION, gained, UNTRACK } from "./wording.ts";

type Subject = Pick<OwnedCopy, "path" | "kind" | "agents" | "extension">;

interface WantedCopy extends Subject, Fingerprint, Destination {}

export interface CopyChange {
  step: PlanStep;
  path: string;
  /** The record now, and once the change is made. */
  before?: OwnedCopy;
  after?: OwnedCopy;
  content?: Content;
  /** The record that outlasts a removal. */
  remains?: OwnedCopy;
  /** Set if the delivered files are right, and only what was added has to go. */
  isIntact?: boolean;
  /** What was added and would be the extension's data, if git did not track it. */
  committed?: string[];
}

export interface CopyPlan {
  changes: CopyChange[];
  conflicts: PlanStep[];
  /** The records that no change concerns. */
  kept: OwnedCopy[];
  unchanged: number;
  /** The whole path of each of Python's caches in a delivery. */
  bytecode: string[];
}

interface Planning extends CopyPlan {
  survey: Survey;
  contents: Offered["contents"];
  isTracked(path: string): boolean;
  unignored: Map<string, string>;
  /** The paths at which git has put the repository's own files in place of a delivery. */
  ceded: Set<string>;
}

const SAME_NAME = "Disable one of the two, or import one with --as.";
const EDITED = "It was edited. The edited copy goes to the trash.";
const STILL_LOADED = "Git tracks the repository's own files here, and agents go on loading those.";
const DELETE_TRACKED = "To stop that, delete them with `git rm -r`, and commit.";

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
function claimsOf(survey: Survey, offers: Offer[]): Map<string, WantedCopy[]> {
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

/** The marketplace lies in Plugseal's home, where everything is ours and git has no say. */
export function isInHome({ kind }: Pick<OwnedCopy, "kind">): boolean {
  return kind === "plugin" || kind === "marketplace";
}

function ownedCopies(planning: Planning, records: OwnedCopy[]): Map<string, OwnedCopy> {
  const { survey } = planning;
  const owned = new Map<string, OwnedCopy>();
  for (const record of records) {
    const { path, refusal }: Destination = isInHome(record)
      ? record
      : survey.destinations.copy(record.path);
    if (refusal === undefined) {
      const found = survey.find(path, record.kind);
      const isOver = record.git === "withdrawn" && !planning.isTracked(path);
      const confirmed = confirm({ ...record, path }, found, path === record.path && !isOver);
      if (confirmed !== undefined) {
        const ours = underGit(confirmed, found, planning.isTracked);
        owned.set(path, ours ?? confirmed);
        if (ours === undefined) {
          planning.ceded.add(path);
        }
      }
    } else if (exists(path)) {
      addConflict(planning, record, refusal.message, refusal.hint);
      planning.kept.push(record);
    }
  }
  return owned;
}

/** Completes a change to one of our copies with what was added to it, and with what git will show. */
function addChange(planning: Planning, change: CopyChange, found: Found): void {
  const { step, path } = change;
  const committed = committedIn(planning, path, found);
  const added = [...committed, ...(found?.added?.loaded ?? [])];
  const reasons = [step.reason];
  if (added.length > 0) {
    step.added = added;
    step.edited = true;
    reasons.push(`It ${gained(added)} What it gained goes to the trash.`);
  }
  if (planning.isTracked(path)) {
    step.tracked = true;
    step.hint = step.action === "remove" ? COMMIT_DELETION : UNTRACK;
    reasons.push("Git tracks it.");
  }
  const reason = reasons.filter(Boolean).join(" ");
  planning.changes.push({ ...change, step: { ...step, ...(reason && { reason }) }, committed });
}

function committedIn(planning: Planning, path: string, found: Found): string[] {
  return (found?.added?.data ?? []).filter((each) => planning.isTracked(join(path, each)));
}

function planRemoval(planning: Planning, before: OwnedCopy): void {
  const { survey } = planning;
  const { path, kind, agents } = before;
  const found = survey.find(path, kind);
  const isWatched = planning.isTracked(path) && agents.some((agent) => survey.places.has(agent));
  const remains: OwnedCopy | undefined = isWatched ? { ...before, git: "withdrawn" } : undefined;
  if (found === undefined) {
    planning.kept.push(...(remains ? [remains] : []));
  } else if (planning.ceded.has(path)) {
    addConflict(planning, before, STILL_LOADED, DELETE_TRACKED);
  } else {
    const edit = found.digest === before.digest ? {} : { edited: true, reason: EDITED };
    const step = { ...stepOf(survey, "remove", before), ...edit };
    addChange(planning, { step, path, before, remains }, found);
  }
}

function changeOf(
  wanted: WantedCopy,
  before: OwnedCopy | undefined,
  found: Found,
): Pick<PlanStep, "action" | "edited" | "reason"> {
  if (before === undefined || (before.git === "withdrawn" && found === undefined)) {
    return { action: "write" };
  }
  if (found === undefined) {
    return { action: "repair", reason: "It is missing." };
  }
  if (found.digest !== before.digest) {
    return { action: "repair", edited: true, reason: EDITED };
  }
  if (matches(found, wanted)) {
    return { action: "repair" };
  }
  return found.digest === wanted.digest
    ? { action: "update", reason: "A file lacks its execute bit." }
    : { action: "update" };
}

/** For a place that is ours, or free. */
function planContent(
  planning: Planning,
  wanted: WantedCopy,
  before: OwnedCopy | undefined,
  found: Found,
  action?: PlanStep["action"],
): void {
  const { path, kind, agents, extension, digest } = wanted;
  const { loaded = [], bytecode = [], searched = {} } = found?.added ?? {};
  const isIntact = matches(found, wanted);
  const content = planning.contents.get(contentKey(wanted));
  const written = typeof content === "object" ? [...content.files.keys()] : undefined;
  const after: OwnedCopy = {
    ...{ path, kind, agents, extension, digest },
    files: listed(wanted, isIntact ? found?.files : written),
    ...(Object.keys(searched).length > 0 && { searched }),
    ...(before?.git && { git: "tracked" }),
  };
  planning.bytecode.push(...bytecode.map((each) => join(path, each)));
  if (isIntact && loaded.length + committedIn(planning, path, found).length === 0) {
    planning.kept.push(after);
    planning.unchanged += 1;
    return;
  }
  const step = {
    ...stepOf(planning.survey, "write", wanted),
    ...(action ? { action } : changeOf(wanted, before, found)),
  };
  addChange(planning, { step, path, before, after, content, isIntact }, found);
}

function planCopy(planning: Planning, wanted: WantedCopy, before?: OwnedCopy): void {
  const { path, kind } = wanted;
  const found = planning.survey.find(path, kind);
  const isTracked = planning.isTracked(path);
  const unignoredBy = isTracked ? undefined : planning.unignored.get(path);
  if (unignoredBy !== undefined) {
    const reason = `${unignoredBy} lets this path into commits, whatever git's exclude file says.`;
    addConflict(planning, wanted, reason, "Ignore this path below that line, and sync again.");
    if (before !== undefined) {
      planRemoval(planning, before);
    }
  } else if (isTracked && (before === undefined || planning.ceded.has(path))) {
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
    planContent(planning, wanted, before, found);
  }
}

/** A copy from before that is wanted again is taken back, and one that is replaced stays. */
function planInHome(planning: Planning, wanted: WantedCopy, owned: OwnedCopy[]): void {
  const { path, kind, agents, extension, digest } = wanted;
  const found = planning.survey.find(path, kind);
  const retired = found && { path, kind, agents, extension, digest };
  const own = owned.find((each) => each.path === path) ?? retired;
  const isNext = !own && owned.some((each) => each.kind === kind && each.extension === extension);
  planContent(planning, wanted, own, found, isNext ? "update" : undefined);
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

/** Git may have had the place first, as in a teammate's clone. Then there is nothing to withdraw. */
function tellOfTracked(planning: Planning, earlier: Offer[], settled: Set<string>): void {
  const { survey } = planning;
  const offers = earlier.map((offer) => ({
    ...offer,
    items: offer.items.filter(({ agent }) => survey.places.has(agent)),
  }));
  for (const [path, [last]] of claimsOf(survey, offers)) {
    if (last !== undefined && !settled.has(path) && planning.isTracked(path) && exists(path)) {
      addConflict(planning, last, STILL_LOADED, DELETE_TRACKED);
    }
  }
}

export function planCopies(
  survey: Survey,
  offered: Offered,
  { copies: records, offers: earlier }: Deliveries,
  commits: Commits,
): CopyPlan {
  const claims = claimsOf(survey, offered.offers);
  // For when git cannot be asked, as when it is killed with the agent that started this sync.
  const wasTracked = new Set(
    records.flatMap(({ path, files = [], git }) =>
      git === undefined ? [] : [path, ...files.map((file) => join(path, file))],
    ),
  );
  const planning: Planning = {
    survey,
    contents: offered.contents,
    isTracked: (path) => commits.tracks(path) ?? wasTracked.has(path),
    unignored: commits.unignored([...claims.keys()]),
    changes: [],
    conflicts: [],
    kept: [],
    unchanged: 0,
    bytecode: [],
    ceded: new Set(),
  };
  const owned = ownedCopies(planning, records);
  const settled = new Set([...claims.keys(), ...owned.keys()]);
  const inHome = [...owned.values()].filter(isInHome);
  for (const [path, rivals] of claims) {
    const wanted = settleClaim(planning, rivals, owned.get(path)?.extension);
    if (wanted !== undefined) {
      if (isInHome(wanted)) {
        planInHome(planning, wanted, inHome);
      } else {
        planCopy(planning, wanted, owned.get(path));
      }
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
      planRemoval(planning, record);
    } else if (!renewed.has(record.extension)) {
      const step = stepOf(survey, "remove", record);
      planning.changes.push({ step, path: record.path, before: record });
    }
  }
  tellOfTracked(planning, earlier, settled);
  return planning;
}
