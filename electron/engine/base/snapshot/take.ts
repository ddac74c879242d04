import { type Problem, refuseProblems } from "../../../../shared/failure.ts";
import type { LeftOut, LeftOutReason } from "../../../../shared/review.ts";
import { expectedFailure } from "../files/system-error.ts";
import { packagedPath } from "./git-settings.ts";
import { fileTooLarge, tooDeep, tooLarge, tooManyEntries, tooManyFiles } from "./limits.ts";
import { isLitter } from "./litter.ts";
import { foldName, whyNotPortable } from "./portable-name.ts";
import type { Profile } from "./profile.ts";
import { shareBytes } from "./shared-bytes.ts";
import {
  createSnapshot,
  hashed,
  type Snapshot,
  type SnapshotFile,
  type UnhashedFile,
} from "./snapshot.ts";
import type { SourceTree, TreeEntry } from "./tree.ts";

export const ORIGIN_FILE = ".codeagent-source.json";

const LITTER_PER_ENTRY = 3;

interface Walk {
  tree: SourceTree;
  profile: Profile;
  entries: number;
  litter: number;
  bytes: number;
  files: TreeEntry[];
  leftOut: LeftOut[];
  problems: Problem[];
}

/** Whatever their type: a file named `.git` redirects git just as the folder does. */
export function leftOutByName({ name, path }: TreeEntry): LeftOutReason | undefined {
  const folded = foldName(name);
  if (folded === ".git") {
    return "git";
  }
  if (folded === "node_modules") {
    return "dependencies";
  }
  if (isLitter(name)) {
    return "litter";
  }
  return folded === ORIGIN_FILE && path === name ? "origin" : undefined;
}

function leftOutUnder(profile: Profile, entry: TreeEntry): LeftOutReason | undefined {
  const reason = entry.name === profile.buildFolder ? "build" : leftOutByName(entry);
  if (reason === "litter" && profile.keepsLitter) {
    const couldBeHashed = /^(?:file|folder)$/.test(entry.type) && !whyNotPortable(entry.name);
    return couldBeHashed ? undefined : reason;
  }
  return reason === "dependencies" && profile.keepsDependencies ? undefined : reason;
}

function passOver(walk: Walk, { path }: TreeEntry, type: "link" | "special"): void {
  if (walk.profile.links === "leave-out") {
    walk.leftOut.push({ path, reason: type });
    return;
  }
  const what = type === "link" ? "a symbolic link" : "not a regular file";
  walk.problems.push({
    file: path,
    message: `It is ${what}, which the ${walk.profile.name} profile refuses.`,
    fix: "Replace it with a regular file, or remove it.",
  });
}

/** Only an archive can give one path twice. */
function clashWith(twin: TreeEntry, { path, type }: TreeEntry): string {
  if (twin.path !== path && packagedPath(twin.path) === packagedPath(path)) {
    return `It is read as the same file as ${twin.path}.`;
  }
  if (twin.path !== path) {
    return `It differs from ${twin.path} only by letter case or Unicode form.`;
  }
  return twin.type === type ? "It is listed twice." : "It is both a file and a folder.";
}

function checkName(walk: Walk, entry: TreeEntry, siblings: Map<string, TreeEntry>): void {
  const fault = whyNotPortable(entry.name);
  if (fault !== undefined) {
    walk.problems.push({ file: entry.path, message: `The name ${fault}.`, fix: "Rename it." });
  }
  const key = foldName(entry.type === "file" ? packagedPath(entry.name) : entry.name);
  const twin = siblings.get(key);
  if (twin !== undefined) {
    walk.problems.push({
      file: entry.path,
      message: clashWith(twin, entry),
      fix: "Rename or remove one of the two.",
    });
  }
  siblings.set(key, entry);
}

function addFile(walk: Walk, file: TreeEntry): void {
  walk.files.push(file);
  walk.bytes += file.size;
  if (walk.files.length > walk.profile.files) {
    throw tooManyFiles(walk.profile);
  }
  const { fileBytes = Infinity } = walk.profile;
  if (file.size > fileBytes) {
    throw fileTooLarge(walk.profile, file.path, fileBytes);
  }
  if (walk.bytes > walk.profile.totalBytes) {
    throw tooLarge(walk.profile, file.path);
  }
}

function walkFolder(walk: Walk, folder: string, depth: number): void {
  if (depth > walk.profile.depth) {
    throw tooDeep(walk.profile, folder);
  }
  const siblings = new Map<string, TreeEntry>();
  for (const entry of walk.tree.entries(folder)) {
    const reason = leftOutUnder(walk.profile, entry);
    // What Plugseal or a system adds must not tip a package over its limit.
    walk.entries += reason === "origin" || reason === "litter" ? 0 : 1;
    walk.litter += reason === "litter" ? 1 : 0;
    if (
      walk.entries > walk.profile.entries ||
      walk.litter > LITTER_PER_ENTRY * walk.profile.entries
    ) {
      throw tooManyEntries(walk.profile);
    }
    if (reason !== undefined) {
      walk.leftOut.push({ path: entry.path, reason });
    } else if (entry.linkedTo !== undefined && walk.profile.links === "refuse") {
      passOver(walk, entry, "link");
    } else if (entry.type === "submodule") {
      walk.problems.push({
        file: entry.path,
        message: "It is a git submodule, whose files are not in this repository.",
        fix: "Clone the repository with its submodules, and import the local folder.",
      });
    } else if (entry.type === "link" || entry.type === "special") {
      passOver(walk, entry, entry.type);
    } else {
      checkName(walk, entry, siblings);
      if (entry.type === "file") {
        addFile(walk, entry);
      } else {
        walkFolder(walk, entry.path, depth + 1);
      }
    }
  }
}

type Listing = Pick<Walk, "files" | "leftOut" | "bytes">;

/** Holds a tree against a profile, and reads no file. */
export function checkListing(tree: SourceTree, profile: Profile): Listing {
  const walk: Walk = {
    tree,
    profile,
    entries: 0,
    litter: 0,
    bytes: 0,
    files: [],
    leftOut: [],
    problems: [],
  };
  walkFolder(walk, "", 0);
  if (walk.problems.length > 0) {
    throw refuseProblems("unsafe-path", walk.problems);
  }
  return walk;
}

async function readFiles(tree: SourceTree, files: TreeEntry[]): Promise<UnhashedFile[]> {
  const contents = await tree.read(files);
  await shareBytes(files, contents);
  return files.map(({ path, executable, linkedTo }, index) => ({
    path: packagedPath(path.normalize("NFC")),
    bytes: contents[index] as Uint8Array,
    executable,
    ...(linkedTo !== undefined && { linkedTo }),
  }));
}

export async function takeListed(tree: SourceTree, { files, leftOut }: Listing): Promise<Snapshot> {
  return createSnapshot(await readFiles(tree, files), leftOut);
}

/** Walks the whole listing first, so that a package past a limit is refused before it is read. */
export async function takeSnapshot(tree: SourceTree, profile: Profile): Promise<Snapshot> {
  return takeListed(tree, checkListing(tree, profile));
}

export type Take = typeof takeSnapshot;

/** Only `underDigest` has a use for it, so litter that cannot be read is as good as none. */
export async function takeLitter(tree: SourceTree, profile: Profile): Promise<SnapshotFile[]> {
  try {
    const { files } = checkListing(tree, { ...profile, keepsLitter: true });
    const litter = files.filter(({ path }) => isLitter(path));
    return (await readFiles(tree, litter)).map(hashed);
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}
