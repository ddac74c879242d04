import { posix } from "node:path";
import type { ErrorCode, Failure } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { quoteName } from "../../base/config/problem.ts";
import { parseGitHubLocator } from "../../sources/github/locator.ts";
import { encodePath, isRefName } from "../../sources/github/names.ts";
import { innerPath } from "../vendor/paths.ts";

/** Where a marketplace says that a plugin is. In both places, the root folder is `""`. */
export type EntrySource =
  | { type: "local"; folder: string }
  | { type: "elsewhere"; url: string; folder: string }
  | { type: "refused"; error: Failure };

const COMMIT = /^[0-9a-f]{40}$/i;
const REPOSITORY =
  /^(?:https:\/\/(?:www\.)?github\.com\/|git@github\.com:|ssh:\/\/git@github\.com\/)?([\w-]{1,39}\/[\w.-]{1,104})\/?$/i;

const OTHER_HOST = /^(?:(?:https|ssh):\/\/|git@)[^#\s]+$/;
const NPM_SPEC = /^(?:@[\w.-]+\/)?\w[\w.-]*@[^#:/]+$/;

const NOT_FETCHED = new Map([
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

function onNpm({ package: name, version = "latest", registry }: JsonObject): EntrySource {
  if (registry !== undefined) {
    return notFetched(
      "It names an npm registry of its own, and only your npm settings choose one.",
    );
  }
  const spec = typeof name === "string" && typeof version === "string" ? `${name}@${version}` : "";
  return NPM_SPEC.test(spec)
    ? { type: "elsewhere", url: `npm:${spec}`, folder: "" }
    : invalid("It does not name an npm package and a version.");
}

function onOtherHost(address: string, revision: string, folder: string): EntrySource {
  if (!OTHER_HOST.test(address) || folder.includes("::")) {
    return notFetched(`It is in ${quoteName(address)}, which is not a remote repository.`);
  }
  const parts = [revision === "HEAD" ? "" : revision, folder && `path:${folder}`];
  const fragment = parts.filter((part) => part !== "").join("::");
  const url = address.startsWith("git@") ? address : `git+${address}`;
  return { type: "elsewhere", url: fragment === "" ? url : `${url}#${fragment}`, folder };
}

/** The URL is built from checked parts, so that it means one repository and never a local path. */
function inRepository(address: string, { path = "", ref, sha }: JsonObject): EntrySource {
  if (sha !== undefined && (typeof sha !== "string" || !COMMIT.test(sha))) {
    return invalid("Its sha is not a full commit id.");
  }
  const revision = sha ?? ref ?? "HEAD";
  const folder = typeof path === "string" ? innerPath(path) : undefined;
  if (typeof revision !== "string" || !isRefName(revision) || folder === undefined) {
    return invalid("Its ref or its path is not one that a repository can have.");
  }
  const repository = REPOSITORY.exec(address)?.[1]?.replace(/\.git$/i, "");
  if (repository === undefined) {
    return onOtherHost(address, revision, folder);
  }
  const isWhole = revision === "HEAD" && folder === "";
  const page = isWhole ? "" : `/tree/${encodePath(posix.join(revision, folder))}`;
  const url = `https://github.com/${repository}${page}`;
  return parseGitHubLocator(url)?.repository === repository
    ? { type: "elsewhere", url, folder }
    : invalid("Its repository or its path is not one that GitHub can have.");
}

/** `pluginRoot` is the folder below which a marketplace keeps the plugins that it names bare. */
export function entrySource(source: unknown, pluginRoot: string = "."): EntrySource {
  if (typeof source === "string") {
    if (source.includes(":")) {
      return inRepository(source, {});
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
  if (kind === "npm") {
    return onNpm(source);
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
  return inRepository(address, source);
}
