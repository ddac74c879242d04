import { join } from "node:path";
import { isObject } from "../../../../shared/json-object.ts";
import type { Origin } from "../../../../shared/review.ts";
import { type AgentPlugin, textOf } from "../../agents/installed-plugins.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Listed } from "../../formats/listed.ts";
import { checkedUrl } from "../../sources/git/url.ts";
import { isRefName } from "../../sources/github/names.ts";

const COMMIT = /^[\da-f]{40}$/;
const ON_GITHUB = /^[\w-]+\/[\w.-]+$/;

/** An address that holds a token, or that Plugseal would not fetch from, is no origin. */
function inRepository(
  { address, ref }: { address: string; ref?: string },
  commit: string | undefined,
  path: string,
): Origin | undefined {
  if (commit === undefined || !COMMIT.test(commit) || (ref !== undefined && !isRefName(ref))) {
    return undefined;
  }
  try {
    const url = checkedUrl(ON_GITHUB.test(address) ? `https://github.com/${address}.git` : address);
    return { type: "git", url, ref, commit, path, reported: true };
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** Of a folder of the plugin's marketplace, the root being `""`. */
export function originInMarketplace(
  { marketplace, commit }: AgentPlugin,
  path: string,
): Origin | undefined {
  const { folder, isLocal, repository } = marketplace;
  if (isLocal && folder !== undefined) {
    return { type: "path", path: join(folder, path) };
  }
  return repository && inRepository(repository, commit, path);
}

/** Of a plugin that has a repository of its own. Its marketplace's pin does not pin updates. */
export function originElsewhere(
  { source, fields }: Listed["entry"],
  commit: string | undefined,
): Origin | undefined {
  const { repo, url, ref, sha } = isObject(fields.source) ? fields.source : {};
  const address = textOf(repo ?? url);
  if (source.type !== "elsewhere" || address === undefined) {
    return undefined;
  }
  return inRepository({ address, ref: textOf(ref) }, commit ?? textOf(sha), source.folder);
}
