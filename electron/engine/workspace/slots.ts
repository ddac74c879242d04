import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionKind, ExtensionRef, FormatId } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { expectedFailure, ifPresent } from "../files/system-error.ts";
import { locateByClues, packageRoot } from "../formats/locate.ts";
import { whyNotPortable } from "../snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../snapshot/profile.ts";
import { compareText } from "../snapshot/snapshot.ts";
import { folderTree } from "../sources/folder-tree.ts";
import { type Ledger, ledgerKey } from "../trust/ledger.ts";
import type { LedgerRecord } from "../trust/ledger-schema.ts";
import { assertRealFolders, KIND_FOLDERS, locationOf } from "./layout.ts";
import { Quota } from "./quota.ts";
import type { Workspace } from "./workspace.ts";

/** The place of one extension: a folder that was found, a record in the ledger, or both. */
export interface Slot extends ExtensionRef {
  location: string;
  present: boolean;
  record?: LedgerRecord;
  /** As last known. A folder that was copied in by hand has been located, but not read. */
  format: FormatId;
  /** Why the folder is not read at all. */
  refusal?: Refusal;
}

const USUAL_FORMAT: Record<ExtensionKind, FormatId> = { skill: "skill", plugin: "codeagent" };

function refusalOf(entry: Dirent, location: string): Refusal | undefined {
  if (entry.isSymbolicLink()) {
    const hint = "Remove the link, and import the folder that it points to.";
    return new Refusal("unsafe-path", `${location} is a symbolic link.`, hint);
  }
  const fault = whyNotPortable(entry.name);
  return fault === undefined
    ? undefined
    : new Refusal("unsafe-path", `The name of ${location} ${fault}.`, "Rename the folder.");
}

function formatOf(kind: ExtensionKind, record: LedgerRecord | undefined): FormatId {
  return (record?.approval ?? record?.imported)?.format ?? USUAL_FORMAT[kind];
}

/** A plugin that came without an import, located so that it counts against the right limit. */
function strayFormat(folder: string): FormatId | undefined {
  try {
    const root = packageRoot(folderTree(folder));
    const file = root.find("plugin.json");
    const isSmall = file?.type === "file" && file.size <= DEFAULT_PROFILE.manifestBytes;
    const pluginJson = isSmall ? readFileSync(join(folder, file.path), "utf8") : undefined;
    return locateByClues(root, { role: "installed", pluginJson }, "plugin")?.format.id;
  } catch (error) {
    // Its row says what is wrong, once it is read.
    expectedFailure(error);
    return undefined;
  }
}

function foldersOf(workspace: Workspace, kind: ExtensionKind, ledger: Ledger): Slot[] {
  const parent = join(workspace.root, KIND_FOLDERS[kind]);
  const entries = ifPresent(() => readdirSync(parent, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => !entry.name.startsWith("."))
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
    .map((entry) => {
      const ref = { kind, id: entry.name };
      const location = locationOf(ref);
      const known = ledger.records.get(ledgerKey(ref));
      const record = known?.location === location ? known : undefined;
      const refusal = refusalOf(entry, location);
      const isStray = kind === "plugin" && record === undefined && refusal === undefined;
      const located = isStray ? strayFormat(join(parent, entry.name)) : undefined;
      const format = located ?? formatOf(kind, record);
      return { ...ref, location, present: true, record, format, refusal };
    });
}

function byId(a: Slot, b: Slot): number {
  return compareText(ledgerKey(a), ledgerKey(b)) || compareText(a.id, b.id);
}

/** Recorded folders go first, so that a folder dropped in cannot push an approved one out. */
function refuseClashesAndExcess(slots: Slot[]): void {
  const holders = new Map<string, Slot>();
  const quota = new Quota();
  const recordedFirst = slots.toSorted((a, b) => Number(!a.record) - Number(!b.record));
  for (const slot of recordedFirst) {
    const holder = holders.get(ledgerKey(slot));
    if (holder === undefined) {
      holders.set(ledgerKey(slot), slot);
    } else {
      const message = `${slot.location} differs from ${holder.location} only by letter case.`;
      slot.refusal ??= new Refusal("name-taken", message, "Rename or remove one of the two.");
    }
    if (slot.present) {
      slot.refusal ??= quota.refusalFor(slot.format);
      quota.add(slot.format);
    }
  }
}

/** Every extension of a workspace, by kind and id. Reads no package. */
export function findSlots(workspace: Workspace, ledger: Ledger): Slot[] {
  assertRealFolders(workspace);
  const slots = [
    ...foldersOf(workspace, "skill", ledger),
    ...foldersOf(workspace, "plugin", ledger),
  ];
  const found = new Set(slots.map((slot) => slot.record));
  for (const record of ledger.records.values()) {
    if (!found.has(record)) {
      const { kind, id, location } = record;
      slots.push({ kind, id, location, present: false, record, format: formatOf(kind, record) });
    }
  }
  slots.sort(byId);
  refuseClashesAndExcess(slots);
  return slots;
}
