import { posix } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { count } from "../../../../shared/wording.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { leftOutByName } from "../../base/snapshot/take.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { SourceTree, TreeEntry } from "../../base/snapshot/tree.ts";
import { FRONTMATTER_BYTES, findField, readFields, splitFrontmatter } from "../frontmatter.ts";
import { textField } from "../json.ts";
import { PLUGINS_FOLDER, PROVENANCE_FILE } from "./layout.ts";
import { isSlotName } from "./names.ts";
import type { MemberKind, Reference } from "./reference.ts";

const MAX_ENTRIES = 200_000;

/** A skill, agent or instruction pack of a source. */
export interface Asset {
  kind: MemberKind;
  /** Its folder or, for an instruction pack, its file. */
  path: string;
  /** The Markdown file that defines it. */
  file: string;
  name: string;
  stableId?: string;
}

function tooLarge({ name }: SourceTree): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${name} has more than ${count(MAX_ENTRIES, "entry", "entries")} to search for skills.`,
    "Move the plugins and their skills to a folder of their own.",
  );
}

/** A folder that cannot be listed holds no member, and the rest still may. */
function listing(tree: SourceTree, folder: string): TreeEntry[] {
  return ifReachable(() => [...tree.entries(folder)]) ?? [];
}

/** A source may be a workspace too, whose installed copies would make each skill ambiguous. */
function isSearched(entry: TreeEntry): boolean {
  const isApart = entry.path === PLUGINS_FOLDER || entry.name === ".codeagent";
  return entry.type === "folder" && !isApart && leftOutByName(entry) === undefined;
}

function named(entries: TreeEntry[], name: string): TreeEntry | undefined {
  return entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
}

function skillFiles(tree: SourceTree): TreeEntry[] {
  const files: TreeEntry[] = [];
  const folders = listing(tree, "").filter(isSearched);
  let seen = 0;
  for (const { path } of folders) {
    const entries = listing(tree, path);
    seen += entries.length;
    if (seen > MAX_ENTRIES) {
      throw tooLarge(tree);
    }
    const file = named(entries, "SKILL.md");
    if (file !== undefined) {
      files.push(file);
    } else if (named(entries, PROVENANCE_FILE) === undefined) {
      for (const entry of entries.filter(isSearched)) {
        folders.push(entry);
      }
    }
  }
  return files;
}

function entriesBelow(tree: SourceTree, name: string): TreeEntry[] {
  const folder = named(listing(tree, ""), name);
  return folder?.type === "folder" ? listing(tree, folder.path) : [];
}

/** The defining file of each asset of one kind. Links are listed, so that they are refused by name. */
export function assetFiles(tree: SourceTree, kind: MemberKind): TreeEntry[] {
  switch (kind) {
    case "skill":
      return skillFiles(tree);
    case "agent":
      return entriesBelow(tree, "agents")
        .filter(({ type }) => type === "folder")
        .flatMap(({ path }) => named(listing(tree, path), "AGENT.md") ?? []);
    case "instruction":
      return entriesBelow(tree, "instructions").filter(
        ({ type, name }) => type !== "folder" && /\.md$/i.test(name),
      );
  }
}

/** Never refuses: a broken file matters only to the plugins that have it as a member. */
function declaredNames(file: string, bytes?: Uint8Array): { name?: string; id?: string } {
  const sections = splitFrontmatter((bytes && textOf(bytes)) ?? "");
  if (sections.type !== "fenced" || Buffer.byteLength(sections.source) > FRONTMATTER_BYTES) {
    return {};
  }
  const { fields } = readFields(file, sections.source, sections.sourceLine);
  const [name, id] = ["name", "id"].map((key) => textField(findField(fields, key)?.value));
  return { name, id };
}

export function assetOf(kind: MemberKind, file: string, bytes?: Uint8Array): Asset {
  if (kind === "instruction") {
    return { kind, path: file, file, name: posix.parse(file).name };
  }
  const path = posix.dirname(file);
  const { name = "", id } = declaredNames(file, bytes);
  const isOwnName = kind === "skill" && isSlotName(name);
  return { kind, path, file, name: isOwnName ? name : posix.basename(path), stableId: id };
}

/** More than one is ambiguous. A reference to another source finds none. */
export function matchesOf(assets: Asset[], reference: Reference, sourceId: string): Asset[] {
  const { kind, source = sourceId, selector } = reference;
  return assets.filter(
    (asset) =>
      source === sourceId &&
      asset.kind === kind &&
      (asset.name === selector || asset.stableId === selector),
  );
}
