import { onTestFinished, vi } from "vitest";
import { openFromSource, type Package } from "../../engine/formats/package.ts";
import { parseGitHubLocator } from "../../engine/sources/github/locator.ts";
import { openGitHub } from "../../engine/sources/github/source.ts";
import type { Access, Source } from "../../engine/sources/source.ts";
import type { Changes } from "./repository.ts";
import { type GitHubServer, startGitHub } from "./server.ts";

/** A server that this process is pointed at, with no proxy, until the test ends. */
export async function serveGitHub(): Promise<GitHubServer> {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  for (const [name, value] of Object.entries(github.env)) {
    vi.stubEnv(name, value);
  }
  for (const name of ["http_proxy", "https_proxy", "no_proxy"]) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toUpperCase(), undefined);
  }
  return github;
}

/** A skill of this many files in all, each with its own content. */
export function skillFiles(folder: string, files: number = 1, body: string = "Do it."): Changes {
  const prefix = folder === "" ? "" : `${folder}/`;
  const notes = Array.from({ length: files - 1 }, (_, index) => [
    `${prefix}notes/${index}.md`,
    `Note ${index} of ${folder}\n`,
  ]);
  const manifest = `---\nname: demo\ndescription: A demo.\n---\n${body}\n`;
  return { [`${prefix}SKILL.md`]: manifest, ...Object.fromEntries(notes) };
}

export function openSource(text: string, access: Access = {}, ref?: string): Promise<Source> {
  return openGitHub(parseGitHubLocator(text)!, access, ref);
}

export async function fetchPackage(text: string, access: Access = {}): Promise<Package> {
  return openFromSource(await openSource(text, access), "");
}
