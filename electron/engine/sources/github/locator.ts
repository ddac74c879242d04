import { isPathStep, isRefName, isRepositoryName } from "./names.ts";

export interface GitHubLocator {
  /** `owner/name`. */
  repository: string;
  /** The folder, the root being `""`. */
  path: string;
  ref?: string;
  /**
   * What follows `/tree/` in a URL, in place of `ref` and `path`. A ref may hold slashes, so only
   * the repository can say where it ends.
   */
  refAndPath?: string;
}

type Place = Omit<GitHubLocator, "repository">;

const MAX_LENGTH = 4096;
const WEB_HOSTS = ["github.com", "www.github.com", "ssh.github.com"];
const RAW_BASE = "raw.githubusercontent.com/";
const SCHEME = /^(?:git\+)?(?:https?|ssh|git):\/\//i;
/** The path follows a slash or, in the ssh form, a colon. */
const ADDRESS = /^(?:[^@/]*@)?(?<host>[^:/]+)(?::\d+\/|:\/?|\/)(?<path>.*)$/;
const SSH_ADDRESS = /^[^@/:]+@(?<host>[^:/]+):\/?(?<path>.*)$/;
const MANIFEST = /^(?:skill\.md|plugin\.(?:json|toml)|marketplace\.json)$/i;
const MANIFEST_FOLDER = /(?:^|\/)(?:\.[a-z]+-plugin|\.agents\/plugins|\.github\/plugin)$/;

function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at === -1 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

function stepsOf(path: string): string[] {
  return path.split("/").filter((step) => step !== "");
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** The folder that a path means, which for a manifest is the root of its package. */
function folderOf(path: string | undefined): string | undefined {
  const steps = stepsOf(path ?? "");
  if (path === undefined || /[\p{Cc}\\]/u.test(path) || !steps.every(isPathStep)) {
    return undefined;
  }
  if (!MANIFEST.test(steps.at(-1) ?? "")) {
    return steps.join("/");
  }
  return steps.slice(0, -1).join("/").replace(MANIFEST_FOLDER, "");
}

function atRef(path: string | undefined, ref: string | undefined): Place | undefined {
  if (path === undefined) {
    return undefined;
  }
  if (ref === undefined || ref === "") {
    return { path };
  }
  return isRefName(ref) ? { path, ref } : undefined;
}

function atRefAndPath(steps: string[]): Place | undefined {
  const refAndPath = folderOf(decode(steps.join("/")));
  return refAndPath ? { path: "", refAndPath } : undefined;
}

function atPage([page, ...steps]: string[]): Place | undefined {
  if (page === "tree" || page === "blob" || page === "raw") {
    return atRefAndPath(steps);
  }
  if (page === "commit" && /^[0-9a-f]{7,40}$/i.test(steps.join("/"))) {
    return atRef("", steps[0]);
  }
  if (page === "releases" && steps[0] === "tag") {
    return atRef("", `refs/tags/${decode(steps.slice(1).join("/")) ?? ""}`);
  }
  return undefined;
}

function locate(owner: string, name: string, place: Place | undefined): GitHubLocator | undefined {
  const repository = `${owner}/${name.replace(/\.git$/i, "")}`;
  return place && isRepositoryName(repository) ? { repository, ...place } : undefined;
}

function configured(base: string | undefined): URL | undefined {
  return base !== undefined && URL.canParse(base) ? new URL(base) : undefined;
}

function isWebHost(host: string): boolean {
  const enterprise = configured(process.env.PLUGSEAL_GITHUB_API)?.hostname.replace(/^api\./, "");
  return WEB_HOSTS.includes(host) || host === enterprise;
}

/** What follows the base in the URL of a raw file. */
function rawPath(host: string, path: string): string | undefined {
  const address = `${host}/${path}`;
  const own = configured(process.env.PLUGSEAL_GITHUB_RAW);
  const ownBase = own && `${[own.hostname, ...stepsOf(own.pathname)].join("/")}/`;
  const base = [RAW_BASE, ownBase].find((each) => each !== undefined && address.startsWith(each));
  return base === undefined ? undefined : address.slice(base.length);
}

/** On a page, `#usage` is a heading. No heading's anchor has a dot or a slash, as `#v1.2` does. */
function refInFragment(address: string, fragment: string | undefined): string | undefined {
  const isCloneAddress = /\.git\/?$|^(?:git|ssh)[@:+]/i.test(address);
  const isRef = isCloneAddress ? fragment !== "readme" : /[./]/.test(fragment ?? "");
  return isRef ? fragment : undefined;
}

/** By hand, since `URL` would resolve `..` into the name of another repository. */
function parseUrl(text: string, fragment: string | undefined): GitHubLocator | undefined {
  const [address] = splitAt(text, "?");
  const match = SSH_ADDRESS.exec(address) ?? ADDRESS.exec(address.replace(SCHEME, ""));
  const host = match?.groups?.host?.toLowerCase() ?? "";
  const path = match?.groups?.path ?? "";
  const raw = rawPath(host, path);
  if (raw !== undefined) {
    const [owner = "", name = "", ...steps] = stepsOf(raw);
    return locate(owner, name, atRefAndPath(steps));
  }
  if (!isWebHost(host)) {
    return undefined;
  }
  const [owner = "", name = "", ...steps] = stepsOf(path);
  const place = steps.length > 0 ? atPage(steps) : atRef("", refInFragment(address, fragment));
  return locate(owner, name, place);
}

function parseShorthand(text: string, ref: string | undefined): GitHubLocator | undefined {
  const [owner = "", name = "", ...steps] = text.replace(/^github:/, "").split("/");
  return locate(owner, name, atRef(folderOf(steps.join("/")), ref));
}

/** Reads `owner/repo[/path][#ref]` or a GitHub URL. Undefined for anything else. */
export function parseGitHubLocator(text: string): GitHubLocator | undefined {
  if (text.length > MAX_LENGTH) {
    return undefined;
  }
  const [address, fragment] = splitAt(text.trim(), "#");
  return parseUrl(address, fragment) ?? parseShorthand(address, fragment);
}
