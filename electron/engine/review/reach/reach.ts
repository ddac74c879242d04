import { posix } from "node:path";
import type { Extension } from "../../../../shared/extension.ts";
import type { FileRole } from "../../../../shared/review.ts";
import { isTextFile, textPieces } from "../../base/snapshot/text.ts";
import type { Package } from "../../formats/package.ts";
import { examine, type HashedBoundary } from "../examine.ts";
import { isExecutableCode } from "../findings/executable.ts";
import { type FileFinder, fileFinder, foldersOf } from "./named-files.ts";

/** How far an agent gets into a package, as far as its text tells. */
export interface Reach {
  /** Without the files that nothing leads to. */
  roles: Map<string, FileRole>;
  /** By path, for the files that have a role and name any. */
  hosts: Map<string, string[]>;
  /** By the id of a boundary, the files that its command names. */
  scripts: Record<string, string[]>;
}

const PROSE = /\.(?:md[cx]?|markdown|txt|rst)$/i;
// The last `@` ends a user name, which may be dressed up as a host.
// It starts at the `://`, which is found far sooner than a word of either case.
const ADDRESS =
  /:\/\/(?<=\b(?:https?|wss?|ftp|ssh|git):\/\/)(?:[^\s/\\?#"'`<>]{0,4096}@)?([\p{L}\p{N}._-]{1,255})/giu;

function hostsIn(text: string): string[] {
  const hosts = new Set<string>();
  for (const [, written = ""] of text.matchAll(ADDRESS)) {
    hosts.add(written.toLowerCase().split(".").filter(Boolean).join("."));
  }
  return [...hosts].filter((host) => host.includes(".") || host === "localhost");
}

function styleFiles({ tree }: Extension, paths: string[]): string[] {
  const places = tree ? (tree.places.outputStyles ?? ["output-styles"]) : [];
  const roots = new Set(places.map((place) => posix.join(tree?.folder ?? "", place, ".")));
  return paths.filter((path) => roots.has(path) || foldersOf(path).some((each) => roots.has(each)));
}

function loadedFiles(opened: Package, paths: string[]): string[] {
  const { extension } = opened;
  const { findings, boundaries } = examine(opened);
  const declared = extension.contributions.flatMap((each) => [
    ...("file" in each && each.file ? [each.file] : []),
    ...("readFrom" in each ? (each.readFrom ?? []) : []),
    ...("declaredAt" in each && each.declaredAt ? [each.declaredAt.file] : []),
  ]);
  return [
    extension.manifestPath,
    ...declared,
    ...(extension.tree?.parts.flatMap(({ declares }) => declares?.file ?? []) ?? []),
    ...styleFiles(extension, paths),
    ...boundaries.flatMap(({ kind, files }) =>
      kind === "member" && files?.length === 1 ? files : [],
    ),
    ...findings.flatMap(({ code, exact, file }) => (exact || code === "nested-skill" ? file : [])),
  ];
}

/** What starts with no command line, such as a module or a local tool. */
function entryFiles({ program, contributions }: Extension): string[] {
  const tools = contributions.filter((each) => each.kind === "local-tool");
  return [
    ...(program ? [program.entry] : []),
    ...tools.flatMap(({ root, entry, files }) =>
      [entry, ...files].map((path) => posix.join(root, path)),
    ),
  ];
}

function commandFiles({ details }: HashedBoundary, folders: string[], find: FileFinder): string[] {
  return details.flatMap((line) => {
    const named = find(line, folders, true);
    // A launcher may be given the name of a script beside it.
    const beside = named.slice(0, 2).map((path) => posix.dirname(path));
    return beside.length > 0 ? [...named, ...find(line, beside, true)] : [];
  });
}

function scriptsOf(opened: Package, find: FileFinder, loaded: Set<string>): Reach["scripts"] {
  const { contributions, tree } = opened.extension;
  const root = tree?.folder || ".";
  const starts = new Map(
    contributions.flatMap((each) =>
      each.kind === "mcp" && each.transport.type === "stdio" && each.transport.cwd
        ? [[`mcp:${each.name}`, posix.join(root, each.transport.cwd.replace(/^\$\{\w+\}/, "."))]]
        : [],
    ),
  );
  const entries = examine(opened)
    .boundaries.filter(({ kind }) => kind !== "member")
    .map((boundary): [string, string[]] => {
      const folders = [starts.get(boundary.id) ?? root, root, "."];
      const named = new Set(commandFiles(boundary, folders, find));
      return [boundary.id, [...named].filter((path) => !loaded.has(path))];
    });
  return Object.fromEntries(entries.filter(([, paths]) => paths.length > 0));
}

/** Reads each file that is reached once, and no other. It guides a reader, and decides nothing. */
export function reachOf(opened: Package): Reach {
  const { files } = opened.snapshot;
  const paths = [...files.keys()];
  const find = fileFinder(paths);
  const loaded = new Set(loadedFiles(opened, paths));
  const scripts = scriptsOf(opened, find, loaded);
  const run = new Set([...Object.values(scripts).flat(), ...entryFiles(opened.extension)]);
  const referred = new Set<string>();
  const reach: Reach = { roles: new Map(), hosts: new Map(), scripts };

  // A set's iterator also visits what is added on the way.
  function follow(group: Set<string>, role: FileRole): void {
    for (const path of group) {
      const file = files.get(path);
      if (file === undefined || reach.roles.has(path)) {
        continue;
      }
      reach.roles.set(path, role);
      const isCode = role === "run" || isExecutableCode(file);
      // A package.json or a .gitignore lists files for other programs, and tells the agent nothing.
      const leadsOn = role !== "referred" || isCode || PROSE.test(path);
      for (const text of isTextFile(file) ? textPieces(file) : []) {
        const hosts = new Set([...(reach.hosts.get(path) ?? []), ...hostsIn(text)]);
        if (hosts.size > 0) {
          reach.hosts.set(path, [...hosts]);
        }
        for (const name of leadsOn ? find(text, foldersOf(path), isCode) : []) {
          const named = role === "run" ? files.get(name) : undefined;
          (named && isExecutableCode(named) ? run : referred).add(name);
        }
      }
    }
  }
  // A module with no manifest is its own, and what it imports runs too.
  follow(new Set([...loaded].filter((path) => !run.has(path))), "loaded");
  follow(run, "run");
  follow(referred, "referred");
  return reach;
}
