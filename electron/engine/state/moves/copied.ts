import { inspectEntry } from "../../base/config/entry.ts";
import { readConfig } from "../../base/config/file.ts";
import { encodeWord } from "../../base/encoded-word.ts";
import { isInside } from "../../base/files/inside.ts";
import { writeState } from "../../base/files/write-state.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../deliveries.ts";
import { deliveriesPath } from "../deliveries-path.ts";
import type { Deliveries, OwnedEntry } from "../deliveries-schema.ts";
import { deliveriesOf, ifReadable, type Other } from "./others.ts";
import { rebaseDeliveries } from "./rebase.ts";

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** As a hook's command line has it on Windows, unless it is encoded. */
function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

/** The folder may have been copied before the project was moved, and then names an earlier root. */
function formsOf(owned: OwnedEntry, { root, formerRoots }: Other): OwnedEntry[] {
  const { file, ...content } = owned.receipt.entry;
  return [root, ...formerRoots].map((each) => {
    const spellings = process.platform === "win32" ? [inJson, withSlashes, encodeWord] : [inJson];
    const written = JSON.parse(
      spellings.reduce(
        (text, spell) => text.split(spell(root)).join(spell(each)),
        JSON.stringify(content),
      ),
    );
    return { ...owned, receipt: { ...owned.receipt, entry: { ...written, file } } };
  });
}

function isFound({ file, receipt }: OwnedEntry): boolean {
  return ifReadable(() => inspectEntry(readConfig(file), receipt.entry, receipt)) === "ours";
}

/** What was delivered in the other project, as it would lie here, with the entries that do. */
function deliveredHere(root: string, other: Other): Deliveries | undefined {
  const theirs = deliveriesOf(other);
  if (theirs === undefined) {
    return undefined;
  }
  const isOwn = (path: string): boolean => isInside(theirs.workspace, path);
  const inside = {
    ...theirs,
    copies: theirs.copies.filter(({ path }) => isOwn(path)),
    entries: theirs.entries.filter(({ file }) => isOwn(file)),
    folders: theirs.folders.filter(isOwn),
  };
  const here = rebaseDeliveries(inside, root);
  const entries = here.entries.flatMap((owned) => formsOf(owned, other).find(isFound) ?? []);
  return { ...here, entries };
}

/** Whether the folder holds entries that were written for the other project alone. */
export function isCopyOf(root: string, other: Other): boolean {
  const marks = [other.key.slice(0, 12), ...[other.root, ...other.formerRoots].map(inJson)];
  const entries = deliveredHere(root, other)?.entries ?? [];
  return entries.some(({ kind, receipt }) => {
    const text = JSON.stringify({ ...receipt.entry, file: undefined });
    return kind === "hook" || marks.some((mark) => text.includes(mark));
  });
}

/**
 * Makes the deliveries that came with a copy its own, so that a sync removes or replaces them.
 * They are pending: each counts only if exactly what Plugseal wrote is found there.
 */
export async function claimCopied(workspace: Workspace, original: Other): Promise<void> {
  const own = readDeliveries(workspace);
  const { copies = [], entries = [], folders = [] } = deliveredHere(workspace.root, original) ?? {};
  const paths = new Set(own.copies.map(({ path }) => path));
  const isNew = ({ file, name }: OwnedEntry): boolean =>
    !own.entries.some((each) => each.file === file && each.name === name);
  const claimed: Deliveries = {
    ...own,
    copies: [
      ...own.copies,
      ...copies
        .filter(({ path }) => !paths.has(path))
        .map(({ digest, ...copy }) => ({ ...copy, pending: digest })),
    ],
    entries: [...own.entries, ...entries.filter(isNew).map((each) => ({ ...each, pending: true }))],
    folders: [...new Set([...own.folders, ...folders])],
  };
  await writeState(deliveriesPath(workspace), claimed);
}
