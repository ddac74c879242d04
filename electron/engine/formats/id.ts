import { createHash } from "node:crypto";
import { whyNotPortable } from "../base/snapshot/portable-name.ts";

// Counted in UTF-16 units, so that an id never takes more than 192 of a file name's 255 bytes.
const MAX_LENGTH = 64;

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
const SAFE_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u;
// Some letters and marks have no shape, and would make two ids look the same.
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** One safe folder name for any name. The slug of a slug is itself. */
export function slugId(name: string): string {
  const folded = name.replace(INVISIBLE, "").toLowerCase().normalize("NFC");
  const words = folded.match(WORD);
  if (words === null) {
    const hash = createHash("sha256").update(name.normalize("NFC")).digest("hex");
    return `unnamed-${hash.slice(0, 12)}`;
  }
  const cut = words.join("-").slice(0, MAX_LENGTH);
  const slug = cut.replace(/-?\p{Surrogate}?$/u, "");
  // All that can still be wrong is a Windows device name, such as `con`.
  return whyNotPortable(slug) === undefined ? slug : `${slug}-1`;
}

/** A plugin keeps its name as its id where it can. */
export function pluginId(name: string): string {
  return isSafeId(name) ? name : slugId(name);
}

/** Whether an id that a person chose names one visible folder, on every system. */
export function isSafeId(id: string): boolean {
  return (
    id.length <= MAX_LENGTH &&
    SAFE_ID.test(id) &&
    id === id.replace(INVISIBLE, "").normalize("NFC") &&
    whyNotPortable(id) === undefined
  );
}
