import { Refusal } from "../../../../shared/failure.ts";
import { isRefName, OBJECT_ID } from "./names.ts";
import type { CommitReply } from "./replies/commit-schema.ts";
import isCommit from "./replies/commit-schema.ts?guard";
import type { ComparisonReply } from "./replies/comparison-schema.ts";
import isComparison from "./replies/comparison-schema.ts?guard";
import type { RefsReply } from "./replies/refs-schema.ts";
import isRefs from "./replies/refs-schema.ts?guard";
import type { Remote } from "./repository.ts";

const COMMIT_PREFIX = /^[0-9a-f]{7,40}$/i;
/** Spelled like a commit id, and far more often a tag or a branch. */
const DATE = /^20\d{6,12}$/;
const VERSION = /^v?\d+$|\d\.\d/;
const QUALIFIED = /^refs\/(?:heads|tags)\/[^/]+/;

/** A ref, resolved. */
export interface Pin {
  /** As an origin records it: absent for the default branch, and a commit id in full. */
  ref?: string;
  commit: string;
  tree: string;
  unconfirmed?: boolean;
}

export interface PinnedFolder {
  pin: Pin;
  path: string;
}

function noSuchRef({ name, defaultBranch }: Remote, ref: string): Refusal {
  return new Refusal(
    "not-found",
    `${name} has no branch, tag or commit ${JSON.stringify(ref)}.`,
    `Check the spelling, or leave it out to use ${defaultBranch}.`,
  );
}

/** `commits/` also follows an annotated tag to its commit. */
async function lookUp(
  { client, name }: Remote,
  target: string,
  ref: string | undefined,
): Promise<Pin | undefined> {
  // The answer lists the changed files with their patches, a page at a time.
  const path = `/repos/${name}/commits/${encodeURIComponent(target)}?per_page=1`;
  const call = { path, subject: name, guard: isCommit };
  const reply = await client.askIfPresent<CommitReply>(call, [404, 422]);
  return reply && { ref, commit: reply.sha, tree: reply.commit.tree.sha };
}

/** A fork's commit resolves under its parent's name, so being found proves nothing. */
async function isOnDefaultBranch(
  { client, name, defaultBranch }: Remote,
  commit: string,
): Promise<boolean> {
  const base = encodeURIComponent(`refs/heads/${defaultBranch}`);
  const path = `/repos/${name}/compare/${base}...${commit}?per_page=1`;
  const call = { path, subject: name, guard: isComparison };
  const reply = await client.askIfPresent<ComparisonReply>(call, [404, 422]);
  return reply?.status === "behind" || reply?.status === "identical";
}

async function lookUpCommit(remote: Remote, prefix: string): Promise<Pin | undefined> {
  const id = prefix.toLowerCase();
  const pin = COMMIT_PREFIX.test(id) ? await lookUp(remote, id, undefined) : undefined;
  // Another commit means that a branch or a tag is spelled like an id.
  if (!pin?.commit.startsWith(id)) {
    return undefined;
  }
  return { ...pin, ref: pin.commit, unconfirmed: !(await isOnDefaultBranch(remote, pin.commit)) };
}

/** Asks for both, so that a new branch cannot silently take the place of a tag, or the reverse. */
async function lookUpName(remote: Remote, ref: string): Promise<Pin | undefined> {
  const branch = await lookUp(remote, `refs/heads/${ref}`, ref);
  const tag = await lookUp(remote, `refs/tags/${ref}`, ref);
  if (branch && tag && branch.commit !== tag.commit) {
    throw new Refusal(
      "invalid-source",
      `${remote.name} has both a branch and a tag named ${ref}, at different commits.`,
      `Give the ref as refs/heads/${ref} or refs/tags/${ref}.`,
    );
  }
  return branch ?? tag;
}

async function lookUpRef(remote: Remote, ref: string | undefined): Promise<Pin | undefined> {
  const defaultRef = `refs/heads/${remote.defaultBranch}`;
  if (ref === undefined || ref === "HEAD") {
    return lookUp(remote, defaultRef, undefined);
  }
  if (ref === remote.defaultBranch) {
    return lookUp(remote, defaultRef, ref);
  }
  if (QUALIFIED.test(ref)) {
    return lookUp(remote, ref, ref);
  }
  if (OBJECT_ID.test(ref.toLowerCase())) {
    return lookUpCommit(remote, ref);
  }
  if (DATE.test(ref)) {
    return (await lookUpName(remote, ref)) ?? lookUpCommit(remote, ref);
  }
  return (await lookUpCommit(remote, ref)) ?? lookUpName(remote, ref);
}

export async function resolveRef(remote: Remote, ref: string | undefined): Promise<Pin> {
  if (ref !== undefined && !isRefName(ref)) {
    throw new Refusal(
      "invalid-source",
      `${JSON.stringify(ref)} cannot be the name of a branch, tag or commit.`,
      "Give one such as main, v1.2.0 or a commit id.",
    );
  }
  const pin = await lookUpRef(remote, ref);
  if (pin === undefined) {
    throw noSuchRef(remote, ref ?? remote.defaultBranch);
  }
  return pin;
}

/** What follows `ref` in `refAndPath`, if it starts with that ref. */
export function pathAfter(ref: string, refAndPath: string): string | undefined {
  return `${refAndPath}/`.startsWith(`${ref}/`) ? refAndPath.slice(ref.length + 1) : undefined;
}

/** Git lets no branch be a folder of another, nor any tag, so at most one of a kind matches. */
async function matchRef(
  remote: Remote,
  kind: string,
  refAndPath: string,
  spelledWith: string = "",
): Promise<PinnedFolder | undefined> {
  const { client, name } = remote;
  const [first = ""] = refAndPath.split("/");
  const path = `/repos/${name}/git/matching-refs/${kind}/${encodeURIComponent(first)}`;
  const matches = await client.ask<RefsReply>({ path, subject: name, guard: isRefs });
  for (const match of matches) {
    const folder = pathAfter(match.ref, `refs/${kind}/${refAndPath}`);
    const ref = match.ref.slice(`refs/${kind}/`.length);
    if (folder !== undefined && isRefName(ref)) {
      return inFolder(await lookUp(remote, match.ref, spelledWith + ref), folder);
    }
  }
  return undefined;
}

function inFolder(pin: Pin | undefined, path: string): PinnedFolder | undefined {
  return pin && { pin, path };
}

/** Tries the likeliest tag outright: the steps up to the first version, else the first step. */
async function matchTag(remote: Remote, refAndPath: string): Promise<PinnedFolder | undefined> {
  const steps = refAndPath.split("/");
  const length = Math.max(1, steps.findIndex((step) => VERSION.test(step)) + 1);
  const tag = steps.slice(0, length).join("/");
  const pin = isRefName(tag) ? await lookUp(remote, `refs/tags/${tag}`, tag) : undefined;
  return inFolder(pin, steps.slice(length).join("/")) ?? matchRef(remote, "tags", refAndPath);
}

async function matchName(remote: Remote, refAndPath: string): Promise<PinnedFolder | undefined> {
  return (await matchRef(remote, "heads", refAndPath)) ?? matchTag(remote, refAndPath);
}

/** Tries what is most common first, since each try costs a call. */
async function splitRefAndPath(
  remote: Remote,
  refAndPath: string,
): Promise<PinnedFolder | undefined> {
  const { defaultBranch } = remote;
  for (const ref of ["HEAD", defaultBranch, `refs/heads/${defaultBranch}`]) {
    const path = pathAfter(ref, refAndPath);
    if (path !== undefined) {
      return { pin: await resolveRef(remote, ref), path };
    }
  }
  const [first = "", ...rest] = refAndPath.split("/");
  if (QUALIFIED.test(refAndPath)) {
    const [kind = "", ...steps] = rest;
    return matchRef(remote, kind, steps.join("/"), `refs/${kind}/`);
  }
  const path = rest.join("/");
  if (DATE.test(first)) {
    return (
      (await matchName(remote, refAndPath)) ?? inFolder(await lookUpCommit(remote, first), path)
    );
  }
  return inFolder(await lookUpCommit(remote, first), path) ?? matchName(remote, refAndPath);
}

/** Resolves what follows `/tree/` in a URL. */
export async function resolveRefAndPath(remote: Remote, refAndPath: string): Promise<PinnedFolder> {
  const [first = ""] = refAndPath.split("/");
  const found = isRefName(first) ? await splitRefAndPath(remote, refAndPath) : undefined;
  if (found === undefined) {
    throw new Refusal(
      "not-found",
      `${remote.name} has no branch, tag or commit that ${refAndPath} begins with.`,
      `Copy the URL again, or write it as ${remote.name}/<folder>#<ref>.`,
    );
  }
  return found;
}
