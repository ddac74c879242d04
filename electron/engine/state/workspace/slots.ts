import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Placement } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { FormatId } from "../../../../shared/format-id.ts";
import { exists } from "../../base/files/exists.ts";
import { expectedFailure, ifPresent } from "../../base/files/system-error.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import { whyNotPortable } from "../../base/snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { locateByClues } from "../../formats/locate.ts";
import { packageRoot } from "../../formats/package-root.ts";
import { USUAL_FORMAT } from "../../formats/table.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import type { DeclaredModule } from "../codework-settings/declared.ts";
import { withDeclared } from "../codework-settings/slots.ts";
import { type Ledger, ledgerKey } from "../ledger.ts";
import type { LedgerRecord } from "../ledger-schema.ts";
import { sealedPath } from "../store.ts";
import { claimedPlacement } from "./claimed-placement.ts";
import { assertRealFolders, isInRoot, type Place, ROOTS, type Root } from "./layout.ts";
import { Quota } from "./quota.ts";

/** The place of one extension: a folder that was found, a record in the ledger, or both. */
export interface Slot extends Place {
  present: boolean;
  record?: LedgerRecord;
  /** As last known. A folder that was copied in by hand has been located, but not read. */
  format: FormatId;
  /** What both its installed and its sealed bytes are read with. */
  placement?: Placement;
  /** What the workspace's settings say of it. */
  declared?: DeclaredModule;
  /** Its location is the user's own file or folder, which Plugseal never moves or replaces. */
  inPlace?: boolean;
  /** A git worktree has no folder for it, so it is read from this sealed copy of the project's. */
  lentFrom?: string;
  /** Why the folder is not read at all. */
  refusal?: Refusal;
  /** The location of a folder of the same id in another root, which is therefore not read. */
  shadows?: string;
}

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

function formatOf(record: LedgerRecord | undefined, usual: FormatId): FormatId {
  return (record?.approval ?? record?.imported)?.format ?? usual;
}

function placementOf(record: LedgerRecord | undefined): Placement | undefined {
  return (record?.imported ?? record?.approval)?.placement;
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

function foldersIn(parent: string): Dirent[] {
  const entries = ifPresent(() => readdirSync(parent, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => !entry.name.startsWith(".") && !isLitter(entry.name))
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink());
}

/** Whatever is wrong with another product's folder, the rest of the workspace still works. */
function foldersKeptByOther(workspace: Workspace, { folder }: Root): Dirent[] {
  try {
    assertRealFolders(workspace, [folder]);
    return foldersIn(join(workspace.root, folder));
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}

function slotsIn(workspace: Workspace, root: Root, ledger: Ledger): Slot[] {
  const { kind, folder, keptBy } = root;
  const parent = join(workspace.root, folder);
  const entries = keptBy ? foldersKeptByOther(workspace, root) : foldersIn(parent);
  return entries.flatMap((entry) => {
    const location = `${folder}/${entry.name}`;
    const known = ledger.records.get(ledgerKey({ kind, id: entry.name }));
    const record = known?.location === location ? known : undefined;
    const refusal = refusalOf(entry, location);
    const isStray = kind === "plugin" && record === undefined && refusal === undefined;
    const located = isStray ? strayFormat(join(parent, entry.name)) : undefined;
    // That product may keep other things there too.
    if (keptBy !== undefined && isStray && located === undefined) {
      return [];
    }
    const format = located ?? formatOf(record, keptBy?.id ?? USUAL_FORMAT[kind]);
    const claimed = isStray ? claimedPlacement(join(parent, entry.name)) : undefined;
    const placement = claimed ?? placementOf(record);
    return [{ kind, id: entry.name, location, present: true, record, format, placement, refusal }];
  });
}

/**
 * A worktree gets what the project approved even where `.codeagent` is not committed, or its
 * branch is older than the extension. What nobody approved is simply not there.
 */
function lent({ home }: Workspace, slot: Slot): Slot[] {
  const approval = slot.record?.approval;
  if (slot.inPlace) {
    return [slot];
  }
  if (approval === undefined) {
    return [];
  }
  const lentFrom = sealedPath(home, approval);
  const { placement } = approval;
  return [exists(lentFrom) ? { ...slot, present: true, lentFrom, placement } : slot];
}

function absentSlots(workspace: Workspace, ledger: Ledger, present: Slot[]): Slot[] {
  const found = new Set(present.map((slot) => slot.record));
  const missing = [...ledger.records.values()].filter((record) => !found.has(record));
  const slots = missing.map((record) => {
    const { kind, id, location } = record;
    const format = formatOf(record, USUAL_FORMAT[kind]);
    const placement = placementOf(record);
    const inPlace = !isInRoot(location);
    return { kind, id, location, present: false, record, format, placement, inPlace };
  });
  return workspace.worktree ? slots.flatMap((slot) => lent(workspace, slot)) : slots;
}

/** Recorded folders go first, so that a folder dropped in cannot push an approved one out. */
function recordedFirst(slots: Slot[]): Slot[] {
  return slots.toSorted((a, b) => Number(!a.record) - Number(!b.record));
}

/** An id names one extension, so it is read from one root. */
function withoutShadowed(slots: Slot[]): Slot[] {
  const holders = new Map<string, Slot>();
  const kept: Slot[] = [];
  for (const slot of recordedFirst(slots)) {
    const key = ledgerKey(slot);
    const holder = holders.get(key) ?? slot;
    holders.set(key, holder);
    if (holder === slot || posix.dirname(holder.location) === posix.dirname(slot.location)) {
      kept.push(slot);
    } else {
      holder.shadows = slot.location;
    }
  }
  return kept;
}

function sortedById(slots: Slot[]): Slot[] {
  return slots
    .map((slot) => ({ slot, key: ledgerKey(slot) }))
    .sort((a, b) => compareText(a.key, b.key) || compareText(a.slot.id, b.slot.id))
    .map(({ slot }) => slot);
}

function refuseClashesAndExcess(slots: Slot[]): void {
  const holders = new Map<string, Slot>();
  const quota = new Quota();
  for (const slot of recordedFirst(slots)) {
    const key = ledgerKey(slot);
    const holder = holders.get(key);
    if (holder === undefined) {
      holders.set(key, slot);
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
  const installed = ROOTS.flatMap((root) => slotsIn(workspace, root, ledger));
  const present = withDeclared(workspace, ledger, installed);
  const slots = sortedById(
    withoutShadowed([...present, ...absentSlots(workspace, ledger, present)]),
  );
  refuseClashesAndExcess(slots);
  return slots;
}
