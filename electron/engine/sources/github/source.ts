import { giveSource } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { GitHubOrigin } from "../../../../shared/review.ts";
import {
  childPath,
  folderAbove,
  type SourceTree,
  type TreeEntry,
} from "../../base/snapshot/tree.ts";
import { assertNoPointers } from "../lfs.ts";
import { type ListedEntry, listedTree } from "../listed-tree.ts";
import { type OnceEach, onceEach } from "../once-each.ts";
import { type Access, placeOf, type Source } from "../source.ts";
import { createClient } from "./client.ts";
import { type Blob, readBlobs } from "./download.ts";
import { type ListTree, listFolder, listTree } from "./listing.ts";
import type { GitHubLocator } from "./locator.ts";
import { type Pin, type PinnedFolder, pathAfter, resolveRef, resolveRefAndPath } from "./refs.ts";
import type { GitEntry } from "./replies/tree-schema.ts";
import { findRepository, type Remote } from "./repository.ts";

export type KnownOrigin = Pick<GitHubOrigin, "repository" | "ref" | "path"> & {
  repositoryId?: number;
  /** Opens this commit, wherever the ref has moved since. */
  commit?: string;
};

export interface GitHubOrigins {
  open(origin: KnownOrigin): Promise<Source>;
}

type Listings = OnceEach<GitEntry[] | undefined>;

const TYPES: Record<GitEntry["mode"], TreeEntry["type"]> = {
  "100644": "file",
  "100755": "file",
  "040000": "folder",
  "120000": "link",
  "160000": "submodule",
};

function toListed(entry: GitEntry): ListedEntry {
  const size = "size" in entry ? entry.size : 0;
  return { path: entry.path, type: TYPES[entry.mode], size, executable: entry.mode === "100755" };
}

/** The tree of one folder of a commit. `entries` are what it holds, by paths from that folder. */
function commitTree(remote: Remote, commit: string, root: string, entries: GitEntry[]): SourceTree {
  const ids = new Map(entries.map(({ path, sha }) => [path, sha]));

  function blobOf({ path, size }: TreeEntry): Blob {
    const sha = ids.get(path);
    if (sha === undefined) {
      throw new Error(`${path} is not in the listing.`);
    }
    return { path: childPath(root, path), sha, size };
  }

  async function read(files: TreeEntry[]): Promise<Uint8Array[]> {
    const contents = await readBlobs(remote, commit, files.map(blobOf));
    assertNoPointers(files, contents);
    return contents;
  }

  const place = root === "" ? remote.name : root;
  return listedTree(place.slice(place.lastIndexOf("/") + 1), entries.map(toListed), read);
}

async function openFolder(
  remote: Remote,
  { pin, path }: PinnedFolder,
  listings: Listings,
): Promise<Source> {
  const list: ListTree = (id, recursive) =>
    listings(`${remote.id} ${id} ${recursive}`, () => listTree(remote, id, recursive));
  remote.client.access.onProgress?.({ step: "listing" });
  const entries = await listFolder(list, pin.tree, path, placeOf(remote.name, path));
  return {
    tree: commitTree(remote, pin.commit, path, entries),
    async above(levels: number): Promise<SourceTree | undefined> {
      const folder = folderAbove(path, levels);
      return folder === undefined
        ? undefined
        : (await openFolder(remote, { pin, path: folder }, listings)).tree;
    },
    mode: "folder",
    remote: true,
    originOf: (folder): GitHubOrigin => ({
      type: "github",
      repository: remote.name,
      repositoryId: remote.id,
      ...(pin.ref === undefined ? {} : { ref: pin.ref }),
      commit: pin.commit,
      path: placeOf(path, folder),
      ...(pin.unconfirmed ? { unconfirmed: true } : {}),
      ...(remote.archived ? { archived: true } : {}),
    }),
  };
}

async function resolveLocator(
  remote: Remote,
  locator: GitHubLocator,
  ref: string | undefined,
): Promise<PinnedFolder> {
  const { refAndPath } = locator;
  if (refAndPath === undefined) {
    return { pin: await resolveRef(remote, ref ?? locator.ref), path: locator.path };
  }
  if (ref === undefined) {
    return resolveRefAndPath(remote, refAndPath);
  }
  const path =
    pathAfter(ref, refAndPath) ??
    pathAfter(remote.defaultBranch, refAndPath) ??
    (await resolveRefAndPath(remote, refAndPath)).path;
  return { pin: await resolveRef(remote, ref), path };
}

/** Pins a commit and lists its files, downloading none. `ref` replaces the locator's own. */
export async function openGitHub(
  locator: GitHubLocator,
  access: Access,
  ref?: string,
): Promise<Source> {
  access.onProgress?.({ step: "resolving" });
  const remote = await findRepository(createClient(access), locator.repository);
  const folder = await resolveLocator(remote, locator, ref?.trim() || undefined);
  return openFolder(remote, folder, onceEach());
}

function originMoved(name: string): Refusal {
  return new Refusal(
    "origin-moved",
    `The name ${name} now belongs to a different repository than the one this came from.`,
    giveSource("Find out where the original went. To follow either, give it as the source."),
  );
}

/** For one round of checks: each repository and ref is resolved once, and then never again. */
export function openGitHubOrigins(access: Access): GitHubOrigins {
  const client = createClient(access);
  const remotes = onceEach<Remote>();
  const pins = onceEach<Pin>();
  const listings: Listings = onceEach();

  async function open({
    repository,
    repositoryId,
    ref,
    commit,
    path,
  }: KnownOrigin): Promise<Source> {
    access.onProgress?.({ step: "resolving" });
    const remote = await remotes(repository.toLowerCase(), () =>
      findRepository(client, repository),
    );
    if (repositoryId !== undefined && repositoryId !== remote.id) {
      throw originMoved(repository);
    }
    const wanted = commit ?? ref;
    const pin = await pins(`${remote.id} ${wanted ?? ""}`, () => resolveRef(remote, wanted));
    return openFolder(
      remote,
      { pin: commit === undefined ? pin : { ...pin, ref }, path },
      listings,
    );
  }

  return { open };
}
