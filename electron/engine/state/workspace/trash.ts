import { randomBytes } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { TrashEntry } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { readState } from "../../base/files/read-state.ts";
import { removeTree } from "../../base/files/staging.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { writeState } from "../../base/files/write-state.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import { attributionOf, belongsTo, type Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../change/transaction.ts";
import { rebaseOrigin, rebasing } from "../moves/paths.ts";
import { folderOf } from "./installed.ts";
import { isInRoot } from "./layout.ts";
import type { Slot } from "./slots.ts";
import type { TrashNote } from "./trash-schema.ts";
import validate from "./trash-schema.ts?guard";

const VERSION = 1;
const ENTRY = /^[0-9a-f]{12}$/;

export interface Trashed {
  entry: string;
  folder: string;
  /** The extension's own folder, as it was, whatever a snapshot would have left out. */
  files: string;
  note: TrashNote;
}

export function placeOf(home: string, entry: string): Omit<Trashed, "note"> {
  const folder = join(home, "trash", entry);
  return { entry, folder, files: join(folder, "files") };
}

export function describeTrashed({ entry, note }: Trashed): TrashEntry {
  const { kind, id, name, reason, trashedAt } = note;
  return { entry, kind, id, name, reason, trashedAt };
}

export async function moveToTrash(
  transaction: Transaction,
  slot: Slot,
  reason: TrashEntry["reason"],
): Promise<TrashEntry> {
  const { workspace } = transaction;
  const place = placeOf(workspace.home, randomBytes(6).toString("hex"));
  const note: TrashNote = {
    version: VERSION,
    ...attributionOf(workspace),
    kind: slot.kind,
    id: slot.id,
    // What was adopted from an agent's folder comes back as an import, never to that folder.
    location: isInRoot(slot.location) ? slot.location : undefined,
    name: (slot.record?.approval ?? slot.record?.imported)?.name ?? slot.id,
    reason,
    trashedAt: new Date().toISOString(),
    origin: slot.record?.origin,
    imported: slot.record?.imported,
  };
  const installed = folderOf(workspace, slot);
  transaction.log.note({ kind: "trashed", from: installed, to: place.files });
  await writeState(join(place.folder, "entry.json"), note);
  await moveTree(installed, place.files);
  return describeTrashed({ ...place, note });
}

/** Makes an entry for an edited delivery, and returns where its files belong. */
export async function trashPlaceFor(
  workspace: Workspace,
  id: string,
  name: string,
): Promise<string> {
  const place = placeOf(workspace.home, randomBytes(6).toString("hex"));
  const note: TrashNote = {
    version: VERSION,
    ...attributionOf(workspace),
    kind: "skill",
    id,
    name,
    reason: "replaced",
    trashedAt: new Date().toISOString(),
  };
  await writeState(join(place.folder, "entry.json"), note);
  return place.files;
}

/** An entry whose note cannot be read is passed over. Its files stay where they are. */
function readNote(folder: string): TrashNote | undefined {
  try {
    return readState<TrashNote>(join(folder, "entry.json"), { version: VERSION, validate });
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** What was trashed from any workspace, newest first. */
export function readAllTrash(home: string): Trashed[] {
  const trashed: Trashed[] = [];
  for (const entry of namesIn(join(home, "trash"))) {
    const place = placeOf(home, entry);
    const note = readNote(place.folder);
    if (note !== undefined && exists(place.files)) {
      trashed.push({ ...place, note });
    }
  }
  return trashed.sort((a, b) => compareText(b.note.trashedAt, a.note.trashedAt));
}

export function readTrash(workspace: Workspace): Trashed[] {
  return readAllTrash(workspace.home)
    .filter(({ note }) => belongsTo(workspace, note))
    .map(({ note, ...place }) => {
      const origin = rebaseOrigin(note.origin, rebasing(note.workspace, workspace.root));
      return { ...place, note: { ...note, origin } };
    });
}

function isEmpty(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats === undefined || (stats.isDirectory() && readdirSync(path).length === 0);
}

/** Only under the lock. An entry is made before its files arrive, so a crash can leave it empty. */
export function clearEmptyTrash(workspace: Workspace): void {
  const { home } = workspace;
  for (const entry of namesIn(join(home, "trash"))) {
    const { folder, files } = placeOf(home, entry);
    const hasNote = exists(join(folder, "entry.json"));
    const note = readNote(folder);
    const isOurs = hasNote ? note && belongsTo(workspace, note) : ENTRY.test(entry);
    if (isOurs && isEmpty(files)) {
      removeTree(folder);
    }
  }
}
