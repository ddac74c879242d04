import { Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { errnoOf } from "../base/files/system-error.ts";
import { isLitter } from "../base/snapshot/litter.ts";
import { type SourceTree, subtree } from "../base/snapshot/tree.ts";
import type { Source } from "./source.ts";

const MAX_ENTRIES = 100_000;
const MAX_PATH_LENGTH = 1024;

const ABSOLUTE = /^(?:\/|[a-z]:)/i;

/** A library's error says what is wrong with the archive. Ours and the system's pass as they are. */
export function asUnreadable(name: string, error: unknown): unknown {
  if (error instanceof Refusal || errnoOf(error) !== undefined) {
    return error;
  }
  const message = `${name} cannot be unpacked: ${(error as Error).message}`;
  return new Refusal("invalid-archive", message, "Download it again, or import its folder.");
}

export function tooLargeToUnpack(message: string): Refusal {
  return new Refusal("limit-exceeded", message, "Unpack it, and import one of its folders.");
}

export function checkEntryCount(entries: number): void {
  if (entries > MAX_ENTRIES) {
    throw tooLargeToUnpack(`The archive has more than ${count(MAX_ENTRIES, "entry", "entries")}.`);
  }
}

function unsafe(fault: string): Refusal {
  const message = `The archive is refused: ${fault}`;
  return new Refusal("unsafe-path", message, "Ask its author for another.");
}

/** An entry's name as a path in the tree. The archive's own root is `""`. */
export function entryPath(name: string): string {
  if (name.length > MAX_PATH_LENGTH) {
    throw unsafe("a path is too long.");
  }
  const steps = name.split("/").filter((step) => step !== "" && step !== ".");
  if (ABSOLUTE.test(name) || steps.includes("..")) {
    throw unsafe(`${name} lies outside it.`);
  }
  return steps.join("/");
}

/** Downloads wrap everything in one folder, whose name changes with each version. */
export function withoutWrapper(whole: SourceTree): SourceTree {
  const [first, ...others] = [...whole.entries("")].filter(({ name }) => !isLitter(name));
  const wrapped = first?.type === "folder" && others.length === 0 && !first.name.startsWith(".");
  return wrapped ? subtree(whole, first.path) : whole;
}

/** Ledgers and lockfiles call every archive a `zip`. Its path says which kind it is. */
export function archiveSource(path: string, tree: SourceTree): Source {
  return { tree, mode: "folder", originOf: (folder) => ({ type: "zip", path, folder }) };
}
