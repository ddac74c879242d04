import { posix } from "node:path";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { sealedPath } from "./placeholders.ts";

/** Where a plugin's parts are for one agent, wherever that is not where its author put them. */
export interface Moves {
  /** `kit:review` to `kit-review`. */
  names: Map<string, string>;
  /** From a skill's folder in the snapshot to the name that it has beside the others. */
  folders: Map<string, string>;
}

export const NO_MOVES: Moves = { names: new Map(), folders: new Map() };

const QUALIFIED_NAME =
  /(?<![\p{L}\p{N}_:.-])[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}(?::[\p{L}\p{N}_-]+)+/gu;
const UPWARD_PATH = /(?<![\w.])(?<!\.\.\/)(?:\.\.\/){1,16}[\p{L}\p{N}_.@/-]*[\p{L}\p{N}_]/gu;

export function renamed(text: string, { names }: Moves): string {
  return names.size === 0 ? text : text.replace(QUALIFIED_NAME, (name) => names.get(name) ?? name);
}

function isInSnapshot({ content }: Approved<Sealed>, path: string): boolean {
  const { files } = content.snapshot;
  return files.has(path) || [...files.keys()].some((each) => each.startsWith(`${path}/`));
}

/**
 * Mends the `../` paths in a file of a skill that left its place. One to another skill follows
 * that skill, and in Markdown any other leads into the sealed copy.
 */
export function relinked(
  sealed: Approved<Sealed>,
  text: string,
  path: string,
  folder: string,
  { folders }: Moves,
): string {
  const up = "../".repeat(path.slice(folder.length).split("/").length);
  return text.replace(UPWARD_PATH, (written: string, at: number) => {
    const target = posix.join(posix.dirname(path), written);
    if (`${target}/`.startsWith(folder) || !isInSnapshot(sealed, target)) {
      return written;
    }
    const [from, to] = [...folders].find(([each]) => `${target}/`.startsWith(each)) ?? [];
    if (from !== undefined) {
      return `${up}${to}${target.slice(from.length - 1)}`;
    }
    return /\.md$/i.test(path) && text[at - 1] !== "/" ? sealedPath(sealed, target) : written;
  });
}
