import { join } from "node:path";
import type { OwnedCopy } from "../state/deliveries-schema.ts";
import type { Found } from "./found.ts";

// Whether what lies at a record's path is still Plugseal's.

/** A whole plugin's copy has an index of its own. */
export function listed({ kind }: Pick<OwnedCopy, "kind">, files?: string[]): string[] | undefined {
  return kind === "plugin" ? undefined : files;
}

/** Settles what a crash, or a link that was made since, left open. Undefined: it is not ours. */
export function confirm(record: OwnedCopy, found: Found, isSure: boolean): OwnedCopy | undefined {
  const { pending, pendingFiles: _, ...settled } = record;
  const digest = [record.digest, pending].find((each) => each && each === found?.digest);
  if (digest === undefined && !(isSure && record.digest !== undefined)) {
    return undefined;
  }
  return {
    ...settled,
    digest: digest ?? record.digest,
    files: listed(record, found?.files ?? record.files),
  };
}

/**
 * A delivery that was committed as it is stays ours, whatever happens to it then. Undefined if git
 * has put the repository's own files in its place.
 */
export function underGit(
  record: OwnedCopy,
  found: Found,
  isTracked: (path: string) => boolean,
): OwnedCopy | undefined {
  const { path, files = [""], digest, git } = record;
  if (!isTracked(path) || !files.some((file) => isTracked(join(path, file)))) {
    return { ...record, git: undefined };
  }
  if (found?.digest === digest) {
    return { ...record, git: "tracked" };
  }
  return git === "tracked" || (git === "withdrawn" && found === undefined) ? record : undefined;
}
