import { join } from "node:path";
import { refuseProblems } from "../../../../shared/failure.ts";
import { askGit, findRepository, fromTop } from "../../base/git-repository.ts";
import { looksPrivate } from "../../base/snapshot/git-settings.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";

const DOTENV = /(?:^|\/)\.env[^/]*$/i;

/** A name such as tokens.json may be harmless, so git has to ignore it too. */
function ignoredAmong(folder: string, paths: string[]): string[] {
  const repository = paths.length > 0 ? findRepository(folder) : undefined;
  if (repository === undefined) {
    return [];
  }
  const nameOf = (path: string): string => fromTop(repository, join(folder, path));
  const input = paths.map((path) => `${nameOf(path)}\0`).join("");
  const ignored = new Set(askGit(repository, ["check-ignore", "-z", "--stdin"], input));
  return paths.filter((path) => ignored.has(nameOf(path)));
}

/** They cannot just be left out, since the archive has the folder's digest. */
export function refusePrivateFiles(folder: string, snapshot: Snapshot): void {
  const suspects = [...snapshot.files.keys()].filter(looksPrivate);
  const ignored = new Set(ignoredAmong(folder, suspects));
  const problems = suspects
    .filter((path) => DOTENV.test(path) || ignored.has(path))
    .map((file) => ({
      file,
      message: "The file looks private, and would be published with the package.",
      fix: "Move it out of the folder. If it is a sample, give it a name such as .env.example.",
    }));
  if (problems.length > 0) {
    throw refuseProblems("key-in-package", problems);
  }
}
