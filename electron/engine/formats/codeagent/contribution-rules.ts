import {
  type Entry,
  entriesOf,
  type Fault,
  faultAt,
  jsonList,
  wordsOf,
} from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import { CONTRIBUTION_FIELDS } from "./grammar.ts";

const NAMED_LISTS = {
  tools: "name",
  skills: "name",
  commands: "name",
  agents: "name",
  ui: "id",
  mcp: "name",
};

function hasContent(value: unknown): boolean {
  if (typeof value === "string") {
    return value.trim() !== "";
  }
  return Array.isArray(value) ? value.length > 0 : value !== undefined;
}

function matchingFaults(root: Entry): Fault[] {
  const listed = wordsOf(root, "contributions");
  if (listed === undefined || !("contributions" in root.fields)) {
    return [];
  }
  const filled = CONTRIBUTION_FIELDS.filter((field) => hasContent(root.fields[field]));
  const differences = CONTRIBUTION_FIELDS.filter(
    (field) => filled.includes(field) !== listed.includes(field),
  ).map((field) => `"${field}" ${listed.includes(field) ? "has no content" : "is not listed"}`);
  if (differences.length === 0) {
    return [];
  }
  const message = `The list does not match the manifest: ${differences.join(", ")}.`;
  const fix = `Set it to ${jsonList(filled)}, or remove it.`;
  return [faultAt(root, "contributions", message, fix)];
}

/** Case is ignored, because names become file names and Windows environment variables. */
export function duplicateFaults(entries: Entry[], key: string): Fault[] {
  const faults: Fault[] = [];
  const firstByName = new Map<string, Entry>();
  for (const entry of entries) {
    const name = entry.fields[key];
    if (typeof name !== "string") {
      continue;
    }
    const first = firstByName.get(name.toLowerCase());
    if (first === undefined) {
      firstByName.set(name.toLowerCase(), entry);
    } else {
      const [list, index] = first.path.slice(-2);
      const message = `${quoteName(name)} is already used by ${list}[${index}].`;
      faults.push(faultAt(entry, key, message, "Rename one. Letter case is ignored."));
    }
  }
  return faults;
}

function referenceFaults(root: Entry, type: "command" | "agent"): Fault[] {
  const names = new Set(entriesOf(root, `${type}s`).map(({ fields }) => fields.name));
  const elements = entriesOf(root, "ui").flatMap((view) => entriesOf(view, "elements"));
  return elements.flatMap((element) => {
    const name = element.fields[type];
    if (element.fields.type !== type || typeof name !== "string" || names.has(name)) {
      return [];
    }
    const message = `This manifest has no ${type} named ${quoteName(name)}.`;
    const fix = `Use a name from "${type}s". A view cannot refer to another plugin.`;
    return [faultAt(element, type, message, fix)];
  });
}

/** The `contributions` list, unique names, and what views refer to. */
export function contributionFaults(root: Entry): Fault[] {
  return [
    ...matchingFaults(root),
    ...Object.entries(NAMED_LISTS).flatMap(([list, key]) =>
      duplicateFaults(entriesOf(root, list), key),
    ),
    ...referenceFaults(root, "command"),
    ...referenceFaults(root, "agent"),
  ];
}
