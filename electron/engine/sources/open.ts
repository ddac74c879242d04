import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { exists } from "../base/files/exists.ts";
import { openBundled } from "./bundled.ts";
import { parseGitHubLocator } from "./github/locator.ts";
import { openLocal } from "./local.ts";
import type { Access, Source } from "./source.ts";
import type { Spec } from "./spec.ts";

const BUNDLED = "bundled:";
/** A URL, a prefix that npm knows, `@scope/name` or `user@host:path`. */
const REMOTE = /^(?:[a-z][a-z+]+:\/\/|(?:npm|github|gitlab|bitbucket):|@[^/]+\/|[\w.-]+@[\w.-]+:)/i;
const FOLDER_PART = /(?:#|::)(?:path|semver):.*$/;

/** A file, a folder or an archive. */
export async function openPath(path: string): Promise<Source> {
  const isFile = (): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  if (/\.(?:tar\.gz|tgz)$/i.test(path) && isFile()) {
    const { openTarball } = await import("./tarball.ts");
    return openTarball(resolve(path));
  }
  if (/\.(?:zip|mcpb|dxt)$/i.test(path) && isFile()) {
    const { openZip } = await import("./zip.ts");
    return openZip(resolve(path));
  }
  return openLocal(path);
}

async function openParsed(spec: Spec, access: Access, ref: string | undefined): Promise<Source> {
  const { Remotes } = await import("./remotes.ts");
  return new Remotes(access).openSpec(spec, ref);
}

/**
 * Opens what npm would take for a package: `name`, `name@range`, `owner/repo` or a git URL. Local
 * paths are the caller's to tell apart first. Whatever else npm takes is refused by name.
 */
export async function openSpec(text: string, access: Access, ref?: string): Promise<Source> {
  const { parseSpec } = await import("./spec.ts");
  return openParsed(parseSpec(text), access, ref);
}

/** A bare word may be a mistyped path, so npm has to be named, or the package scoped. */
function looksRemote(text: string): boolean {
  return REMOTE.test(text) || parseGitHubLocator(text.replace(FOLDER_PART, "")) !== undefined;
}

/** For text from the page or from a stranger's file, which must never name a local path. */
export async function openRemote(text: string, access: Access, ref?: string): Promise<Source> {
  const { parseSpec } = await import("./spec.ts");
  const spec = looksRemote(text.trim()) ? parseSpec(text) : undefined;
  if (spec === undefined || (spec.type === "git" && spec.url.startsWith("file:"))) {
    throw new Refusal(
      "invalid-source",
      `${text} is not a GitHub repository, an npm package or a remote git repository.`,
      "Give owner/repo, a link to a repository or to one of its folders, npm:<name> or a git+https URL.",
    );
  }
  return openParsed(spec, access, ref);
}

/** A mistyped path such as `skills/tdy` is not sent to GitHub while `skills` exists here. */
function isLocal(text: string): boolean {
  if (/^[a-z][a-z+]+:\/\//i.test(text)) {
    return false;
  }
  const [first = ""] = text.split("/");
  return first === "" || exists(first) || !looksRemote(text);
}

/** Opens a `<source>` of the command line: a path, an archive, `bundled:<id>`, GitHub, npm or git. */
export async function openSource(text: string, access: Access, ref?: string): Promise<Source> {
  if (text.startsWith("builtin:")) {
    const hint = suggest("See what can be imported.", "browse");
    throw new Refusal("invalid-source", `${text} is built in, and needs no import.`, hint);
  }
  if (!text.startsWith(BUNDLED) && !isLocal(text)) {
    return openSpec(text, access, ref);
  }
  if (ref !== undefined) {
    const hint = "Leave it out, or give the repository's URL.";
    throw new Refusal(
      "usage",
      `--ref is for repositories and npm, and ${text} is on this computer.`,
      hint,
    );
  }
  return text.startsWith(BUNDLED) ? openBundled(text.slice(BUNDLED.length)) : openPath(text);
}
