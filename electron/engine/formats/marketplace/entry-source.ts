import { posix } from "node:path";
import type { ErrorCode, Failure } from "../../../../shared/failure.ts";
import { parseGitHubLocator } from "../../sources/github/locator.ts";
import { encodePath, isRefName } from "../../sources/github/names.ts";
import { isObject, type JsonObject, quoteName } from "../json.ts";
import { innerPath } from "../vendor/paths.ts";

/** Where a marketplace says that a plugin is. In both places, the root folder is `""`. */
export type EntrySource =
  | { type: "local"; folder: string }
  | { type: "github"; url: string; folder: string }
  | { type: "refused"; error: Failure };

const COMMIT = /^[0-9a-f]{40}$/i;
const REPOSITORY =
  /^(?:https:\/\/(?:www\.)?github\.com\/|git@github\.com:|ssh:\/\/git@github\.com\/)?([\w-]{1,39}\/[\w.-]{1,104})\/?$/i;

const NOT_FETCHED = new Map([
  ["npm", "It comes from an npm package, which Plugseal does not fetch."],
  ["archive", "It comes from an archive on the web, which Plugseal does not fetch."],
  ["command", "It is fetched by running a program, and Plugseal runs nothing to import."],
]);

function refused(code: ErrorCode, message: string, hint: string): EntrySource {
  return { type: "refused", error: { code, message, hint } };
}

function notFetched(message: string): EntrySource {
  return refused("unsupported-format", message, "Get it yourself, and import its folder.");
}

function invalid(message: string): EntrySource {
  return refused("invalid-source", message, "Ask the marketplace's owner to correct the entry.");
}

function local(path: unknown): EntrySource {
  const folder = typeof path === "string" ? innerPath(path) : undefined;
  return folder === undefined
    ? invalid("Its source is not a path inside the marketplace's folder.")
    : { type: "local", folder };
}

/** The URL is built from checked parts, so that it means one repository and never a local path. */
function onGitHub(address: string, { path = "", ref, sha }: JsonObject): EntrySource {
  const repository = REPOSITORY.exec(address)?.[1]?.replace(/\.git$/i, "");
  if (repository === undefined) {
    return notFetched(`It is in ${quoteName(address)}, which is not a repository on GitHub.`);
  }
  if (sha !== undefined && (typeof sha !== "string" || !COMMIT.test(sha))) {
    return invalid("Its sha is not a full commit id.");
  }
  const revision = sha ?? ref ?? "HEAD";
  const folder = typeof path === "string" ? innerPath(path) : undefined;
  if (typeof revision !== "string" || !isRefName(revision) || folder === undefined) {
    return invalid("Its ref or its path is not one that a repository can have.");
  }
  const isWhole = revision === "HEAD" && folder === "";
  const page = isWhole ? "" : `/tree/${encodePath(posix.join(revision, folder))}`;
  const url = `https://github.com/${repository}${page}`;
  return parseGitHubLocator(url)?.repository === repository
    ? { type: "github", url, folder }
    : invalid("Its repository or its path is not one that GitHub can have.");
}

/** `pluginRoot` is the folder below which a marketplace keeps the plugins that it names bare. */
export function entrySource(source: unknown, pluginRoot: string = "."): EntrySource {
  if (typeof source === "string") {
    if (source.includes(":")) {
      return onGitHub(source, {});
    }
    return local(/^[./\\]/.test(source) ? source : `${pluginRoot}/${source}`);
  }
  if (!isObject(source) || typeof source.source !== "string") {
    return invalid("It does not say where the plugin is.");
  }
  const kind = source.source.trim().toLowerCase();
  if (kind === "local") {
    return local(source.path);
  }
  if (!["github", "url", "git-subdir"].includes(kind)) {
    const unknown = `Its source is of the kind ${quoteName(source.source)}, which Plugseal does not know.`;
    return notFetched(NOT_FETCHED.get(kind) ?? unknown);
  }
  const address = source.repo ?? source.url;
  if (typeof address !== "string") {
    return invalid("It does not name its repository.");
  }
  if (address.startsWith(".")) {
    return local(typeof source.path === "string" ? `${address}/${source.path}` : address);
  }
  return onGitHub(address, source);
}
