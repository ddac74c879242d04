import type { Candidate } from "../../../shared/discovery.ts";
import type { FormatId } from "../../../shared/extension.ts";
import { type ErrorCode, type Failure, Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { errnoOf, expectedFailure } from "../files/system-error.ts";
import { type Located, locatePackage, packageRoot } from "../formats/locate.ts";
import { assertSignatureHolds, openFromSource } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import { compareText } from "../snapshot/snapshot.ts";
import { leftOutByName } from "../snapshot/take.ts";
import { type SourceTree, subtree } from "../snapshot/tree.ts";
import type { Source } from "./source.ts";

const MAX_ENTRIES = 200_000;

export interface Found {
  /** The folder in the source, the root being `""`. */
  folder: string;
  format: FormatId;
  /** Whether it is part of a plugin that was found further up. */
  insidePlugin: boolean;
}

function tooLargeToScan(tree: SourceTree): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${tree.name} has more than ${count(MAX_ENTRIES, "entry", "entries")}, the limit of a scan.`,
    "Scan one of its folders instead.",
  );
}

/** Every folder of a tree that holds a package, by path. Links and dependencies are not entered. */
export async function findPackages(tree: SourceTree): Promise<Found[]> {
  const found: Found[] = [];
  const pending = [{ path: "", insidePlugin: false }];
  let entries = 0;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const folders: string[] = [];
    let located: Located | undefined;
    try {
      for (const entry of tree.entries(next.path)) {
        entries += 1;
        if (entries > MAX_ENTRIES) {
          throw tooLargeToScan(tree);
        }
        if (entry.type === "folder" && leftOutByName(entry) === undefined) {
          folders.push(entry.path);
        }
      }
      located = await locatePackage(packageRoot(subtree(tree, next.path), MAX_ENTRIES));
    } catch (error) {
      // A folder that cannot be read holds nothing that can be imported, and the rest still may.
      if (next.path === "" || errnoOf(error) === undefined) {
        throw error;
      }
    }
    if (located !== undefined) {
      found.push({ folder: next.path, format: located.format.id, insidePlugin: next.insidePlugin });
    }
    const insidePlugin = next.insidePlugin || located?.format.kind === "plugin";
    for (const path of folders) {
      pending.push({ path, insidePlugin });
    }
  }
  return found.sort((a, b) => compareText(a.folder, b.folder));
}

const SOURCE_FAULTS = new Set<ErrorCode>([
  "cancelled",
  "offline",
  "timeout",
  "rate-limited",
  "remote-refused",
  "remote-fault",
]);

/** What is wrong with one package. A fault of the whole source is thrown on. */
export function packageFailure(error: unknown): Failure {
  if (error instanceof Refusal && SOURCE_FAULTS.has(error.code)) {
    throw error;
  }
  return expectedFailure(error);
}

export function displayPath(folder: string): string {
  return folder === "" ? "." : folder;
}

/** Reads each package, so that a candidate without an error is one that can be imported. */
export async function scanSource(source: Source, strict: boolean): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const { folder, format } of await findPackages(source.tree)) {
    const path = displayPath(folder);
    const { kind } = formatById(format);
    if (source.remote) {
      candidates.push({ path, kind, format });
      continue;
    }
    try {
      const opened = await openFromSource(source, folder, { strict });
      assertSignatureHolds(opened);
      const { name, description } = opened.extension;
      candidates.push({ path, kind, format, name, description, digest: opened.snapshot.digest });
    } catch (error) {
      candidates.push({ path, kind, format, error: packageFailure(error) });
    }
  }
  return candidates;
}
