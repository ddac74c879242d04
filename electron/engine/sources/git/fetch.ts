import { Refusal } from "../../../../shared/failure.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { readCache, writeCache } from "../cache.ts";
import { systemProxy } from "../http.ts";
import { CREDENTIAL_KEYS, withCredentials } from "./environment.ts";
import { git, type Scratch, tryGit } from "./run.ts";

export const COMMIT_ID = /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/i;
const SHORT_ID = /^[0-9a-f]{7,64}$/i;
const FETCH = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules"];
const HISTORY = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

/** The commit of each branch and tag, and of HEAD, by its full name. */
type Refs = Map<string, string>;

/** By address too: a commit that came from one repository is no proof that another has it. */
function packKey({ url }: Scratch, commit: string): string {
  return `git/${sha256(Buffer.from(url))}/${commit}.pack`;
}

function objectsOf(commit: string): string[] {
  return ["rev-list", "--objects", "--no-object-names", "--no-walk", commit];
}

/** Keeps a commit and its files, without its history. */
export async function keepCommit(scratch: Scratch, commit: string): Promise<void> {
  const objects = await git(scratch, objectsOf(commit));
  const pack = await git(scratch, ["pack-objects", "--stdout", "--quiet"], objects);
  writeCache(packKey(scratch, commit), pack);
}

/** Git computes the id of each object as it indexes a pack, so a changed one is simply missing. */
export async function restoreCommit(scratch: Scratch, commit: string): Promise<boolean> {
  const pack = readCache(packKey(scratch, commit));
  if (pack === undefined) {
    return false;
  }
  const indexed = await tryGit(scratch, ["index-pack", "--stdin"], pack);
  return (
    indexed.succeeded &&
    (await tryGit(scratch, ["rev-list", "--objects", "--quiet", `${commit}^{tree}`])).succeeded
  );
}

/** The same repository, able to reach the remote as the user would. */
export async function connected(scratch: Scratch): Promise<Scratch> {
  const { url, access } = scratch;
  const { output } = await tryGit(scratch, ["config", "--null", "--get-regexp", CREDENTIAL_KEYS]);
  const environment = withCredentials(scratch.environment, output.toString());
  const proxy =
    access.proxyFor && /^https?:/.test(url) && (await systemProxy(access, new URL(url)));
  const proxies = proxy ? { https_proxy: proxy, http_proxy: proxy } : undefined;
  return { ...scratch, environment: { ...environment, ...proxies } };
}

export async function listRefs(scratch: Scratch): Promise<Refs> {
  const listing = await git(scratch, [
    "ls-remote",
    "--",
    scratch.url,
    "HEAD",
    "refs/heads/*",
    "refs/tags/*",
  ]);
  const refs: Refs = new Map();
  // An annotated tag is followed by a line for its commit, which takes its place.
  const lines = listing
    .toString()
    .matchAll(/^([0-9a-f]+)\t(HEAD|refs\/(?:heads|tags)\/[^\s^:]+)(?:\^\{\})?$/gm);
  for (const [, id = "", name = ""] of lines) {
    refs.set(name, id);
  }
  return refs;
}

export function noSuchRef(url: string, ref: string | undefined): Refusal {
  const what = ref === undefined ? "default branch" : `branch, tag or commit ${ref}`;
  return new Refusal("not-found", `${url} has no ${what}.`, "`git ls-remote` lists its refs.");
}

/** The full name of the ref that is meant. Undefined for a commit that has to be looked for. */
export function refNamed(refs: Refs, url: string, ref: string | undefined): string | undefined {
  // A branch that is named like a commit must not pass for it.
  if (ref !== undefined && COMMIT_ID.test(ref)) {
    return [...refs].find(([, id]) => id === ref.toLowerCase())?.[0];
  }
  const candidates = ref === undefined ? ["HEAD"] : [ref, `refs/heads/${ref}`, `refs/tags/${ref}`];
  const [name, other] = candidates.filter((each) => refs.has(each));
  if (other !== undefined) {
    const message = `${ref} is both a branch and a tag of ${url}.`;
    throw new Refusal("invalid-source", message, `Write ${name} or ${other}.`);
  }
  if (name === undefined && (refs.size === 0 || !SHORT_ID.test(ref ?? ""))) {
    throw noSuchRef(url, ref);
  }
  return name;
}

async function commitOf(scratch: Scratch, revision: string): Promise<string | undefined> {
  const { succeeded, output } = await tryGit(scratch, [
    "rev-parse",
    "--verify",
    `${revision}^{commit}`,
  ]);
  return succeeded ? output.toString().trim() : undefined;
}

/** Fetches one ref, without its history. */
export async function fetchTip(scratch: Scratch, name: string): Promise<string | undefined> {
  await git(scratch, [...FETCH, "--depth=1", "--", scratch.url, `+${name}:refs/fetched`]);
  return commitOf(scratch, "refs/fetched");
}

/** Hosts also serve the commits of forks by id, so it has to be on a branch or under a tag. */
export async function fetchFromHistory(scratch: Scratch, id: string): Promise<string | undefined> {
  await git(scratch, [...FETCH, "--", scratch.url, ...HISTORY]);
  const commit = await commitOf(scratch, id);
  return commit?.startsWith(id.toLowerCase()) ? commit : undefined;
}
