import npa from "npm-package-arg";
import { Refusal } from "../../../shared/failure.ts";
import { checkedUrl } from "./git/url.ts";
import { type GitHubLocator, parseGitHubLocator } from "./github/locator.ts";
import { isPathStep } from "./github/names.ts";
import { placeOf } from "./source.ts";

/** In each, `path` is a folder, the root being `""`. */
export type Spec =
  | { type: "npm"; name: string; wanted: string; path: string }
  | { type: "git"; url: string; ref?: string; path: string }
  | { type: "github"; locator: GitHubLocator; ref?: string };

const FORMS =
  "Give npm:<name>[@version], owner/repo or git+https://host/repo.git[#ref][::path:dir].";
const GIT_ADDRESS =
  /^(?:git\+|git:\/\/|ssh:\/\/|https?:\/\/.*\.git\/?$|[\w.-]+@(?!npm:|file:|github:|https?:)[\w.-]+:)/i;

const REFUSED: Partial<Record<npa.Result["type"], string>> = {
  remote: "a tarball URL or a web page",
  alias: "an npm: alias",
  file: "a file: path or a local tarball",
  directory: "a file: path or a local folder",
  git: "a repository under a package's name",
};

function refuse(text: string, fault: string, hint: string = FORMS): Refusal {
  const shown = text.replace(/\/\/[^/]*@/, "//");
  return new Refusal("invalid-source", `${shown} ${fault}.`, hint);
}

/** npm passes over a part that it does not know, and would then fetch something else. */
function parseFragment(text: string, fragment: string): { ref?: string; path: string } {
  const parts = fragment.split("::").filter((part) => part !== "");
  const [ref, ...otherRefs] = parts.filter((part) => !part.startsWith("path:"));
  const [folder = "", ...otherFolders] = parts.filter((part) => part.startsWith("path:"));
  if (ref?.startsWith("semver:")) {
    throw refuse(text, "has a semver: range, which Plugseal does not match to tags", "Name a tag.");
  }
  if (otherRefs.length > 0 || otherFolders.length > 0) {
    throw refuse(text, "has more after # than one ref and one path:");
  }
  const steps = folder
    .slice("path:".length)
    .split("/")
    .filter((step) => step !== "" && step !== ".");
  if (!steps.every(isPathStep)) {
    throw refuse(text, "has a path that leads outside it");
  }
  return { ref, path: steps.join("/") };
}

function parseByNpm(text: string, address: string): npa.Result {
  try {
    return npa(address);
  } catch {
    throw refuse(text, "is not a package name, a version or a repository that npm would take");
  }
}

function onGitHub(locator: GitHubLocator, ref: string | undefined, folder: string): Spec {
  const { path, refAndPath } = locator;
  const place =
    refAndPath === undefined
      ? { path: placeOf(path, folder) }
      : { refAndPath: placeOf(refAndPath, folder) };
  return { type: "github", locator: { ...locator, ...place }, ref };
}

/** Reads a source that is not a local path. A bare name is a package on npm. */
export function parseSpec(given: string): Spec {
  const text = given.trim();
  const [address = "", ...afterHash] = text.split("#");
  const fragment = afterHash.join("#");
  const whole = fragment.includes(":") ? undefined : parseGitHubLocator(text);
  if (whole !== undefined) {
    return { type: "github", locator: whole };
  }
  const { ref, path } = parseFragment(text, fragment);
  const locator = parseGitHubLocator(address);
  if (locator !== undefined) {
    return onGitHub(locator, ref, path);
  }
  if (GIT_ADDRESS.test(address)) {
    return { type: "git", url: checkedUrl(address), ref, path };
  }
  const parsed = parseByNpm(text, address.replace(/^npm:/i, ""));
  if (parsed.hosted && !parsed.name && !/^npm:/i.test(address)) {
    const { domain, user, project } = parsed.hosted;
    const url = checkedUrl(`https://${domain}/${user}/${project}.git`);
    return { type: "git", url, ref: ref ?? parsed.gitCommittish ?? undefined, path };
  }
  const refused = REFUSED[parsed.type];
  if (refused !== undefined) {
    throw refuse(text, `is ${refused}, which Plugseal does not fetch`);
  }
  if (!parsed.name || ref !== undefined) {
    throw refuse(text, "is not a package name with an optional @version");
  }
  const isBare = parsed.rawSpec === "*" && !address.endsWith("@*");
  return { type: "npm", name: parsed.name, wanted: isBare ? "latest" : parsed.rawSpec, path };
}
