import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { askGit, findRepository, fromTop, type Repository } from "../base/git-repository.ts";
import { foldName } from "../base/snapshot/portable-name.ts";

/** The repository's root, which for a worktree is that of the main checkout. */
export function mainCheckout(folder: string): string | undefined {
  const repository = findRepository(folder);
  const shared = repository && dirname(dirname(repository.excludeFile));
  return shared !== undefined && basename(shared) === ".git" ? dirname(shared) : repository?.top;
}

/** Matches this one path. A line cannot hold a line break, so `?` stands for one. */
export function excludePattern(repository: Repository, path: string): string {
  return `/${fromTop(repository, path)
    .replace(/[\\*?[\] ]/g, "\\$&")
    .replace(/[\r\n]/g, "?")}`;
}

/**
 * Gives the test for whether git tracks a path in one of `places`, or anything below that path.
 * Undefined when git cannot be asked.
 */
export function trackedIn(
  repository: Repository,
  places: string[],
): ((path: string) => boolean) | undefined {
  const patterns = places.map((place) => `:(top,literal,icase)${fromTop(repository, place)}`);
  const hasIndex = existsSync(join(repository.gitFolder, "index"));
  const files =
    hasIndex && places.length > 0
      ? askGit(repository, ["ls-files", "-z", "--full-name", "--", ...patterns])
      : [];
  if (files === undefined) {
    return undefined;
  }
  const tracked = new Set<string>();
  for (const file of files) {
    for (let path = foldName(file); path !== "." && !tracked.has(path); path = dirname(path)) {
      tracked.add(path);
    }
  }
  return (path) => tracked.has(foldName(fromTop(repository, path)));
}

/** A `!` line in a .gitignore outranks the exclude file. Gives that line for each path it covers. */
export function unignoredIn(repository: Repository, paths: string[]): Map<string, string> {
  // With a slash too, because a line may speak only of folders, and these do not exist yet.
  const byName = new Map(
    paths.flatMap((path): [string, string][] => [
      [fromTop(repository, path), path],
      [`${fromTop(repository, path)}/`, path],
    ]),
  );
  const input = [...byName.keys()].map((name) => `${name}\0`).join("");
  const args = ["check-ignore", "--no-index", "--verbose", "-z", "--stdin"];
  const fields = (paths.length > 0 && askGit(repository, args, input)) || [];
  const lines = new Map<string, string>();
  for (let start = 0; start < fields.length; start += 4) {
    const [file, line, pattern = "", name = ""] = fields.slice(start, start + 4);
    const path = byName.get(name);
    if (path !== undefined && pattern.startsWith("!")) {
      lines.set(path, `${file}:${line}`);
    }
  }
  return lines;
}
