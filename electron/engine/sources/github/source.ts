import { Refusal } from "../../../../shared/failure.ts";
import type { GitHubOrigin } from "../../../../shared/review.ts";
import { childPath } from "../../snapshot/tree.ts";
import type { Access, Source } from "../source.ts";
import { createClient } from "./client.ts";
import { type ListTree, listFolder, listTree } from "./listing.ts";
import type { GitHubLocator } from "./locator.ts";
import { OBJECT_ID } from "./names.ts";
import { type Pin, type PinnedFolder, pathAfter, resolveRef, resolveRefAndPath } from "./refs.ts";
import type { GitEntry } from "./replies/tree-schema.ts";
import { findRepository, type Remote } from "./repository.ts";
import { commitTree } from "./tree.ts";

type KnownOrigin = Pick<GitHubOrigin, "repository" | "ref" | "path"> & {
  repositoryId?: number;
  /** Opens this commit, wherever the ref has moved since. */
  commit?: string;
};

export interface GitHubOrigins {
  open(origin: KnownOrigin): Promise<Source>;
}

/** Whether the ref is a commit id, so that there can be no update. */
export function isPinned({ ref }: Pick<GitHubOrigin, "ref">): boolean {
  return ref !== undefined && OBJECT_ID.test(ref.toLowerCase());
}

/** Runs each job once for a key, and gives every caller its result or its failure. */
function onceEach<Value>(): (key: string, job: () => Promise<Value>) => Promise<Value> {
  const results = new Map<string, Promise<Value>>();
  return (key, job) => {
    const result = results.get(key) ?? job();
    results.set(key, result);
    return result;
  };
}

type Listings = ReturnType<typeof onceEach<GitEntry[] | undefined>>;

function placeOf(folder: string, below: string): string {
  return below === "" ? folder : childPath(folder, below);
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
    "Find out where the original went. To follow either, run: plugseal update <id> --source <source>",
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
