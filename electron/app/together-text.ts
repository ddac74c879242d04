import { agentName } from "../../shared/agent-names.ts";
import { partName } from "../../shared/part-names.ts";
import type { Boundary } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import {
  accessSections,
  approvalText,
  hasWideAccess,
  isUnsandboxed,
  KEY_WARNINGS,
  VERBS,
} from "./approval-text.ts";
import {
  type DialogText,
  MAX_LINE_LENGTH,
  MAX_NAME_LENGTH,
  namesWithin,
  oneLine,
} from "./dialog-text.ts";
import { linkLists } from "./link-text.ts";
import type { ApprovalQuestion, LinkQuestion, TogetherQuestion } from "./session/question.ts";

/** What a screen 768 pixels high has room for, in the narrowest dialog. */
const MOST_ROWS = 32;
const ROW_LENGTH = 80;
const MOST_ITEMS = 8;
const NAMES_LENGTH = 60;
const KEY_START = 16;

type Of = (part: ApprovalQuestion) => string[];

/** A fact, and the extensions of which it is true. */
type Item = [fact: string, ids: string[]];

/** What several share is said once. */
function itemsOf(parts: ApprovalQuestion[], of: Of): Item[] {
  const items = new Map<string, string[]>();
  for (const part of parts) {
    for (const fact of new Set(of(part))) {
      const ids = items.get(fact) ?? [];
      ids.push(part.id);
      items.set(fact, ids);
    }
  }
  return [...items];
}

/** What is cut is still counted, and traced to its extensions. */
function listed(heading: string, items: Item[], most: number): string[] {
  const length = NAMES_LENGTH + 10 * most;
  const lines = items
    .slice(0, most)
    .map(([fact, ids]) => `• ${namesWithin(ids, length)}: ${oneLine(fact, MAX_LINE_LENGTH)}`);
  const rest = items.slice(most);
  if (rest.length > 0) {
    const ids = [...new Set(rest.flatMap(([, each]) => each))];
    lines.push(`• and ${rest.length} more, in ${namesWithin(ids, length)}`);
  }
  return items.length === 0 ? [] : [[heading, ...lines].join("\n")];
}

function isUnconfined(boundary: Boundary): boolean {
  const { confinement, leftToAgent } = boundary;
  return isUnsandboxed(boundary) || !!leftToAgent || confinement?.access.confined === false;
}

function isConfined(boundary: Boundary): boolean {
  return boundary.confinement !== undefined && !isUnconfined(boundary);
}

/** One fact for each extension, so that one with many parts cannot crowd the others out. */
function asOneFact(names: string[] = []): string[] {
  return names.length > 1 ? [`${names.length} parts: ${names.join("; ")}`] : names;
}

function partsWhere(test: (boundary: Boundary) => boolean): Of {
  return ({ boundaries }) => {
    const names = boundaries.filter(test).map(({ id, confinement }) => {
      const { confined, network } = confinement?.access ?? {};
      return confined && network ? `${partName(id)} with the network` : partName(id);
    });
    return asOneFact(names);
  };
}

/** Worst first. */
const WARNINGS: [heading: string, of: Of][] = [
  ["High-severity findings:", (part) => [...part.concerns, ...part.acceptedRisks]],
  ["Runs with all your rights, not confined:", partsWhere(isUnconfined)],
  ["Warning:", (part) => part.warnings ?? []],
  ["Signatures:", ({ keyChange }) => (keyChange ? [KEY_WARNINGS[keyChange.change]] : [])],
  ["May allow calls and change your rules, without asking:", (part) => part.mayGrant ?? []],
  ["Lets calls through when it cannot answer:", (part) => part.failOpen],
];

const FACTS: [heading: string, of: Of][] = [
  ["Runs confined, away from your keys and logins:", partsWhere(isConfined)],
  ["Also switched on:", partsWhere((each) => !isConfined(each) && !isUnconfined(each))],
  ["Blocks calls when it cannot answer:", (part) => part.failClosed ?? []],
  [
    "Differs from what you approved before:",
    ({ changedFiles }) => (changedFiles ? [count(changedFiles, "file")] : []),
  ],
  ["Changed, and may now do more:", (part) => part.changed ?? []],
  ["Guards that end:", (part) => part.endedGuards ?? []],
  ["Stays off:", (part) => asOneFact(part.staysOff?.map((name) => name.replace(/^The /, "")))],
  ["Goes to the trash:", ({ replacesEdits }) => (replacesEdits ? ["your edited copy"] : [])],
];

/** Never cut, since the page chose these paths and hosts. */
function widenedSections({ id, boundaries }: ApprovalQuestion): string[] {
  const widened = boundaries.filter(
    (each) =>
      each.confinement?.container !== undefined || (isConfined(each) && hasWideAccess(each)),
  );
  const sections = accessSections(widened).join("\n");
  return sections === "" ? [] : [`In ${oneLine(id, MAX_NAME_LENGTH)}:\n${sections}`];
}

/** Never cut either. Past two keys, the start of each fingerprint has to do. */
function keySections(parts: ApprovalQuestion[]): string[] {
  const keys = new Map(
    parts.flatMap(({ newKey, publisher = "" }) => (newKey ? [[newKey, publisher] as const] : [])),
  );
  const isShort = keys.size > 2;
  const lines = [...keys].map(
    ([key, name]) =>
      `“${oneLine(name, MAX_NAME_LENGTH)}” ${isShort ? key.slice(0, KEY_START) : key}`,
  );
  const heading = `This also trusts ${count(keys.size, "key")} in this workspace:`;
  return keys.size === 0 ? [] : [`${heading}\n${lines.join(isShort ? ", " : "\n")}`];
}

function linkSections(links: LinkQuestion[], most: number): string[] {
  if (links.length === 0) {
    return [];
  }
  const names = links.map(({ agent }) => agentName(agent)).join(", ");
  return [
    `This also links ${names}. From now on, Plugseal delivers there what you enable here.`,
    ...linkLists(links, most),
  ];
}

function rowsOf(paragraphs: string[]): number {
  const lines = paragraphs.join("\n\n").split("\n");
  return lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / ROW_LENGTH)), 0);
}

/** The fullest form that leaves the buttons on screen. Lists get shorter, and none is dropped. */
function fitted(paragraphsOf: (most: number) => string[]): string {
  let most = MOST_ITEMS;
  while (most > 1 && rowsOf(paragraphsOf(most)) > MOST_ROWS) {
    most -= 1;
  }
  return paragraphsOf(most).join("\n\n");
}

function severalText({ workspace, parts, links, effects = [] }: TogetherQuestion): DialogText {
  const [first] = parts;
  const verb = VERBS[first && first.action !== "approve" ? first.action : "enable"];
  const gather = (topics: typeof FACTS): [string, Item[]][] =>
    topics.map(([heading, of]) => [heading, itemsOf(parts, of)]);
  const warnings = gather(WARNINGS).filter(([, items]) => items.length > 0);
  const lists = [...warnings, ...gather(FACTS)];
  const widened = parts.flatMap(widenedSections);
  const keys = keySections(parts);
  const ids = parts.map(({ id }) => id);
  const homes = [...new Set(parts.flatMap(({ home }) => home ?? []))];
  const files = parts.reduce((sum, { fileCount }) => sum + fileCount, 0);
  const isInert = parts.every(({ boundaries }) => boundaries.length === 0);
  return {
    type: warnings.length + widened.length > 0 ? "warning" : "question",
    message: `${verb} ${count(parts.length, "extension")} in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: fitted((most) => [
      namesWithin(ids, ROW_LENGTH * most),
      ...(homes.length > 0 ? [`Fetched from ${namesWithin(homes, ROW_LENGTH * most)}`] : []),
      ...lists.flatMap(([heading, items]) => listed(heading, items, most)),
      ...(isInert ? ["This approves no hook, server or other part that runs by itself."] : []),
      ...widened,
      ...keys,
      ...linkSections(links, most),
      ...effects,
      `You approve exactly the bytes in their reviews (${count(files, "file")}).`,
    ]),
    yes: keys.length > 0 ? `Trust and ${verb.toLowerCase()} all` : `${verb} all`,
  };
}

export function togetherText(question: TogetherQuestion): DialogText {
  const [only, ...others] = question.parts;
  if (only === undefined || others.length > 0) {
    return severalText(question);
  }
  const text = approvalText(only);
  const detail = fitted((most) => [text.detail, ...linkSections(question.links, most)]);
  return { ...text, detail, yes: `${text.yes} and link` };
}
