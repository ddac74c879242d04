import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { openBundled } from "../catalogue/catalogue.ts";
import { exists } from "../workspace/layout.ts";
import { parseGitHubLocator } from "./github/locator.ts";
import { openLocal } from "./local.ts";
import type { Access, Source } from "./source.ts";

const BUNDLED = "bundled:";

/** A file, a folder or an archive. */
export async function openPath(path: string): Promise<Source> {
  const isFile = (): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  if (/\.(?:tar\.gz|tgz)$/i.test(path) && isFile()) {
    const { openTarball } = await import("./tarball.ts");
    return openTarball(resolve(path));
  }
  if (/\.zip$/i.test(path) && isFile()) {
    const { openZip } = await import("./zip.ts");
    return openZip(resolve(path));
  }
  return openLocal(path);
}

/** For text from the page or from a stranger's file, which must never name a local path. */
export async function openRemote(text: string, access: Access, ref?: string): Promise<Source> {
  const locator = parseGitHubLocator(text.trim());
  if (locator === undefined) {
    throw new Refusal(
      "invalid-source",
      `${text} is not a GitHub repository.`,
      "Give owner/repo, or a link to a repository or to one of its folders.",
    );
  }
  const { openGitHub } = await import("./github/source.ts");
  return openGitHub(locator, access, ref);
}

/** A mistyped path such as `skills/tdy` is not sent to GitHub while `skills` exists here. */
function isLocal(text: string): boolean {
  if (/^[a-z][a-z+]+:\/\//i.test(text)) {
    return false;
  }
  const [first = ""] = text.split("/");
  return first === "" || exists(first) || parseGitHubLocator(text) === undefined;
}

/** Opens a `<source>` of the command line: a path, an archive, `bundled:<id>` or a place on GitHub. */
export async function openSource(text: string, access: Access, ref?: string): Promise<Source> {
  if (text.startsWith("builtin:")) {
    const hint = "`plugseal browse` lists what can be imported.";
    throw new Refusal("invalid-source", `${text} is built in, and needs no import.`, hint);
  }
  if (!text.startsWith(BUNDLED) && !isLocal(text)) {
    return openRemote(text, access, ref);
  }
  if (ref !== undefined) {
    const hint = "Leave it out, or give the repository's URL.";
    throw new Refusal("usage", `--ref is for GitHub, and ${text} is on this computer.`, hint);
  }
  return text.startsWith(BUNDLED) ? openBundled(text.slice(BUNDLED.length)) : openPath(text);
}
