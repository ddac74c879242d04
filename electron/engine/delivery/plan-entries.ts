import type { AgentId, PlanStep } from "../../../shared/delivery.ts";
import { refKey } from "../../../shared/workspace.ts";
import {
  type ConfigEntry,
  dropEntry,
  inspectEntry,
  putEntry,
  type Receipt,
} from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { exists } from "../base/files/exists.ts";
import { isInside } from "../base/files/inside.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { OwnedEntry } from "../state/deliveries-schema.ts";
import { type Destination, shownPath } from "./destinations.ts";
import { type HeldEntry, heldElsewhere } from "./holders.ts";
import type { Survey } from "./survey.ts";
import { holdsToolRules, type ToolRules, withToolRules } from "./tool-rules.ts";

/** All that happens to one config file, which is swapped once. */
export interface FileChange {
  file: string;
  /** The text that the plan was made from, and what it becomes. Undefined: no file. */
  expected?: string;
  next?: string;
  before: OwnedEntry[];
  after: OwnedEntry[];
  /** With its conflicts. */
  steps: PlanStep[];
  unchanged: number;
}

interface Concern extends Destination {
  wanted: Map<string, WantedEntry>;
  records: OwnedEntry[];
  /** What other workspaces have in the file. */
  held: HeldEntry[];
}

type Subject = Pick<OwnedEntry, "kind" | "name" | "agents" | "relay">;

interface Editing {
  text: string | undefined;
  owned: Map<string, OwnedEntry>;
  held: HeldEntry[];
  add(subject: Subject, step: Pick<PlanStep, "action" | "edited" | "reason" | "hint">): void;
}

const EDITED = { edited: true, reason: "It was edited. A copy of the file goes to the trash." };

function stepAbout({ kind, name, agents, relay }: Subject, path: string): Omit<PlanStep, "action"> {
  const owner = relay && { extension: refKey({ kind: "plugin", id: relay.id }) };
  return { kind, path, entry: name, agents, ...owner };
}

function othersThan({ owned, held }: Editing, name: string): Receipt[] {
  const own = [...owned.values()].filter((each) => each.name !== name);
  return [...held, ...own].map((each) => each.receipt);
}

/** The other workspaces that need this very server. */
function sharers({ held }: Editing, { kind, name, relay }: Subject): HeldEntry[] {
  const isServer = kind === "gateway" || kind === "server";
  return held.filter((each) => isServer && each.name === name && each.relay?.id === relay?.id);
}

/** A record that a crash left open, or whose file has moved, counts only if its entry is there. */
function confirmed(text: string | undefined, { path, records }: Concern): Map<string, OwnedEntry> {
  const owned = new Map<string, OwnedEntry>();
  for (const { pending, ...record } of records) {
    const isSure = !pending && record.file === path;
    if (isSure || inspectEntry(text, record.receipt.entry, record.receipt) === "ours") {
      owned.set(record.name, { ...record, file: path });
    }
  }
  return owned;
}

function drop(editing: Editing, record: OwnedEntry): void {
  const { name, receipt } = record;
  const state = inspectEntry(editing.text, receipt.entry, receipt);
  const [heir] = sharers(editing, record);
  if (state !== "absent" && heir !== undefined) {
    editing.text = putEntry(editing.text, heir.receipt.entry, heir.receipt).text;
  } else if (state !== "absent") {
    editing.text = dropEntry(editing.text, receipt, othersThan(editing, name));
    const isEdited = state === "edited" || holdsToolRules(record);
    editing.add(record, { action: "remove", ...(isEdited && EDITED) });
  }
  editing.owned.delete(name);
}

/** Returns whether it was in place already. */
function put(editing: Editing, wanted: WantedEntry): boolean {
  const { kind, name, agents, relay } = wanted;
  const { text } = editing;
  const entry = withToolRules(wanted, text, editing.owned.get(name)?.agents);
  const own = (receipt: Receipt): void => {
    editing.owned.set(name, {
      kind,
      file: entry.file,
      name,
      agents,
      receipt,
      ...(relay && { relay }),
    });
  };
  const sharer = sharers(editing, wanted).find(
    ({ receipt }) => inspectEntry(text, receipt.entry, receipt) === "ours",
  );
  // Personal's entry serves every project already.
  if (sharer?.personal) {
    own({ ...sharer.receipt, entry });
    return true;
  }
  const earlier = sharer?.receipt ?? editing.owned.get(name)?.receipt;
  const state = inspectEntry(text, entry, earlier);
  if (state === "foreign") {
    const reason = "An entry that Plugseal did not write has this name.";
    editing.add(wanted, {
      action: "conflict",
      reason,
      hint: "Rename or remove it, and sync again.",
    });
    return false;
  }
  const written = putEntry(text, entry, earlier, othersThan(editing, name));
  editing.text = written.text;
  // An entry that stands keeps its record, whatever was opened for those that came after it.
  const { opened } = (written.text === text && earlier) || written.receipt;
  own({ ...written.receipt, opened });

  if (earlier === undefined) {
    editing.add(wanted, { action: "write" });
  } else if (state !== "ours") {
    editing.add(wanted, {
      action: "repair",
      ...(state === "edited" ? EDITED : { reason: "It is missing." }),
    });
  } else if (written.text !== text) {
    editing.add(wanted, { action: "update" });
  }
  return written.text === text;
}

function edit(concern: Concern, shown: string): FileChange {
  const expected = readConfig(concern.path);
  const steps: PlanStep[] = [];
  const editing: Editing = {
    text: expected,
    owned: confirmed(expected, concern),
    held: concern.held,
    add: (subject, step) => steps.push({ ...stepAbout(subject, shown), ...step }),
  };
  const before = [...editing.owned.values()];
  for (const record of before.filter(({ name }) => !concern.wanted.has(name)).toReversed()) {
    drop(editing, record);
  }
  let unchanged = 0;
  for (const wanted of concern.wanted.values()) {
    unchanged += Number(put(editing, wanted));
  }
  const after = [...editing.owned.values()];
  return { file: concern.path, expected, next: editing.text, before, after, steps, unchanged };
}

/** A file that cannot be read or reached is left alone, and its records wait. */
function planFile(concern: Concern, shown: string): FileChange {
  try {
    if (concern.refusal !== undefined) {
      throw concern.refusal;
    }
    return edit(concern, shown);
  } catch (error) {
    const { message: reason, hint } = expectedFailure(error);
    const records = exists(concern.path) ? concern.records : [];
    const subjects = new Map(
      [...records, ...concern.wanted.values()].map((each) => [each.name, each]),
    );
    const steps = [...subjects.values()].map((subject): PlanStep => {
      return { action: "conflict", ...stepAbout(subject, shown), reason, hint };
    });
    return { file: concern.path, before: records, after: records, steps, unchanged: 0 };
  }
}

/** `locate` says where a write to a file would land. */
export function planEntries(
  survey: Survey,
  wanted: WantedEntry[],
  records: OwnedEntry[],
  locate: (file: string) => Destination,
): FileChange[] {
  const concerns = new Map<string, Concern>();
  const { workspace } = survey;
  let held: HeldEntry[] | undefined;
  function heldIn(path: string): HeldEntry[] {
    if (!workspace.personal && isInside(workspace.root, path)) {
      return [];
    }
    held ??= heldElsewhere(workspace);
    return held.filter(({ file }) => file === path);
  }
  function concernOf(file: string): Concern {
    const destination = locate(file);
    const concern = concerns.get(destination.path) ?? {
      ...destination,
      wanted: new Map(),
      records: [],
      held: heldIn(destination.path),
    };
    concerns.set(destination.path, concern);
    return concern;
  }

  for (const each of wanted) {
    const concern = concernOf(each.entry.file);
    const agents = [...(concern.wanted.get(each.name)?.agents ?? []), ...each.agents];
    concern.wanted.set(each.name, {
      ...each,
      agents,
      entry: { ...each.entry, file: concern.path },
    });
  }
  for (const record of records) {
    concernOf(record.file).records.push(record);
  }
  return [...concerns.values()].map((each) => planFile(each, shownPath(workspace, each.path)));
}

export interface WantedEntry extends Pick<OwnedEntry, "kind" | "name" | "relay"> {
  agents: AgentId[];
  entry: ConfigEntry;
  adoptedRules?: ToolRules;
}
