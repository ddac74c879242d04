import type { FileRole, LeftOut, Review, ReviewedFile } from "../../../shared/review.ts";

export type Entry = ReviewedFile | LeftOut;

type Group = FileRole | "left-out";

const GROUPS: [Group, string][] = [
  ["loaded", "Loaded"],
  ["run", "Run"],
  ["referred", "Referred to"],
  ["rest", "The rest"],
  ["left-out", "Left out"],
];

/** A path never starts with a slash, so a file's key, which is its path, is no branch's. */
function branchKey(group: Group, folder: string = ""): string {
  return `/${group}/${folder}`;
}

export const FOLDED_AT_FIRST: ReadonlySet<string> = new Set([branchKey("rest")]);

/** A group, a folder or, with `entry`, a file. */
interface Node {
  key: string;
  name: string;
  entry?: Entry;
  /** How many files it holds, at any depth. */
  total: number;
  children: Node[];
}

export interface TreeRow extends Omit<Node, "children"> {
  /** The keys of the branches that it lies in, outermost first. */
  ancestors: string[];
  position: number;
  siblings: number;
}

function groupBy<Key>(entries: Entry[], keyOf: (entry: Entry) => Key): Map<Key, Entry[]> {
  const groups = new Map<Key, Entry[]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    const group = groups.get(key) ?? [];
    group.push(entry);
    groups.set(key, group);
  }
  return groups;
}

/** A folder with one thing in it shares that thing's row. */
function nodesIn(group: Group, folder: string, entries: Entry[]): Node[] {
  const byName = groupBy(entries, ({ path }) => {
    const slash = path.indexOf("/", folder.length);
    return path.slice(folder.length, slash === -1 ? undefined : slash + 1);
  });
  return [...byName].map(([name, inside]) => {
    const [entry] = inside;
    if (entry !== undefined && (inside.length === 1 || !name.endsWith("/"))) {
      const { path } = entry;
      return { key: path, name: path.slice(folder.length), entry, total: 1, children: [] };
    }
    const children = nodesIn(group, folder + name, inside);
    const [only] = children;
    return only !== undefined && children.length === 1
      ? { ...only, name: name + only.name }
      : { key: branchKey(group, folder + name), name, total: inside.length, children };
  });
}

function* rowsOf(nodes: Node[], ancestors: string[]): Generator<TreeRow> {
  for (const [index, { children, ...node }] of nodes.entries()) {
    yield { ...node, ancestors, position: index + 1, siblings: nodes.length };
    yield* rowsOf(children, [...ancestors, node.key]);
  }
}

/** Every row, with nothing folded. The manifest leads its group. */
export function treeRows(review: Pick<Review, "files" | "leftOut" | "manifestPath">): TreeRow[] {
  const { files, leftOut, manifestPath } = review;
  const manifest = files.filter(({ path }) => path === manifestPath);
  const others = files.filter(({ path }) => path !== manifestPath);
  const all: Entry[] = [...manifest, ...others, ...leftOut];
  const byGroup = groupBy(all, (entry): Group => ("role" in entry ? entry.role : "left-out"));
  const groups = GROUPS.map(([group, name]) => {
    const entries = byGroup.get(group) ?? [];
    const children = nodesIn(group, "", entries);
    return { key: branchKey(group), name, total: entries.length, children };
  });
  const inUse = groups.filter(({ total }) => total > 0);
  return [...rowsOf(inUse, [])];
}
