import npa from "npm-package-arg";
import { Refusal } from "../../../../shared/failure.ts";
import { checkedUrl } from "./url.ts";

/** A repository as a runner's argument names it. */
export interface NamedRepository {
  url: string;
  ref?: string;
  /** The same argument, naming one commit. */
  at(commit: string): string;
}

const FOR_UV =
  /^((?:[\w.-]+ ?(?:\[([\w ,.-]*)\])? ?@ ?)?git\+)([a-z]+:\/\/[^/]*\/[^@#]*)(?:@([^#]+))?(#.*)?$/;

function notPinnable(message: string): Refusal {
  return new Refusal("invalid-source", message, "Name a branch, a tag or a commit on a git host.");
}

/** A confined server must not be handed a repository of this computer that is closed to it. */
function remoteUrl(address: string): string {
  const url = checkedUrl(address);
  if (url.startsWith("file:")) {
    throw notPinnable("It comes from a folder of this computer.");
  }
  return url;
}

/** `[name[extras] @ ]git+https://host/repo[@ref][#subdirectory=folder]` */
export function repositoryForUv(
  spec: string,
): (NamedRepository & { folder: string; extras: string[] }) | undefined {
  const [, before, extras = "", address, ref, fragment = ""] = FOR_UV.exec(spec) ?? [];
  if (address === undefined) {
    return undefined;
  }
  const fields = new URLSearchParams(fragment.slice(1));
  const steps = (fields.get("subdirectory") ?? "").split("/");
  const inEgg = /\[(.*)\]/.exec(fields.get("egg") ?? "")?.[1] ?? "";
  return {
    url: remoteUrl(address),
    ref,
    folder: steps.filter((step) => step !== "" && step !== ".").join("/"),
    extras: `${extras},${inEgg}`.match(/[\w.-]+/g) ?? [],
    at: (commit) => `${before}${address}@${commit}${fragment}`,
  };
}

/** `github:owner/repo[#ref]`, `git+https://host/repo[#ref]`, and npm's other forms. */
export function repositoryForNpm(spec: string): NamedRepository | undefined {
  let parsed: npa.Result;
  try {
    parsed = npa(spec);
  } catch {
    return undefined;
  }
  const { type, hosted, fetchSpec, gitCommittish, gitRange } = parsed;
  if (type !== "git") {
    return undefined;
  }
  if (gitRange || spec.includes("::") || spec.includes("#path:")) {
    throw notPinnable("It names more of a repository than a branch, a tag or a commit.");
  }
  const address = fetchSpec ?? `https://${hosted?.domain}/${hosted?.user}/${hosted?.project}.git`;
  return {
    url: remoteUrl(address),
    ref: gitCommittish ?? undefined,
    at: (commit) => `${spec.split("#")[0]}#${commit}`,
  };
}
