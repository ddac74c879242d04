import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { ifPresent } from "../base/files/system-error.ts";
import { foldName } from "../base/snapshot/portable-name.ts";

const GIT_TIMEOUT_MS = 5000;

export interface Repository {
  /** The top of the working tree, which may be above the project. */
  top: string;
  gitFolder: string;
  /** Shared by all of a repository's worktrees. */
  excludeFile: string;
}

function pointedAt(file: string, prefix: string): string | undefined {
  const text = ifPresent(() => readFileSync(file, "utf8"));
  return text?.startsWith(prefix)
    ? resolve(dirname(file), text.slice(prefix.length).trim())
    : undefined;
}

function repositoryAt(top: string): Repository | undefined {
  const mark = join(top, ".git");
  const gitFolder = statSync(mark).isFile() ? pointedAt(mark, "gitdir:") : mark;
  if (gitFolder === undefined) {
    return undefined;
  }
  const common = pointedAt(join(gitFolder, "commondir"), "") ?? gitFolder;
  return existsSync(join(common, "HEAD"))
    ? { top, gitFolder, excludeFile: join(common, "info", "exclude") }
    : undefined;
}

export function findRepository(folder: string): Repository | undefined {
  const repository = existsSync(join(folder, ".git")) ? repositoryAt(folder) : undefined;
  return repository ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder)));
}

/** The repository's root, which for a worktree is that of the main checkout. */
export function mainCheckout(folder: string): string | undefined {
  const repository = findRepository(folder);
  const shared = repository && dirname(dirname(repository.excludeFile));
  return shared !== undefined && basename(shared) === ".git" ? dirname(shared) : repository?.top;
}

function fromTop({ top }: Repository, path: string): string {
  return relative(top, path).replaceAll(sep, "/");
}

/** Matches this one path. A line cannot hold a line break, so `?` stands for one. */
export function excludePattern(repository: Repository, path: string): string {
  return `/${fromTop(repository, path)
    .replace(/[\\*?[\] ]/g, "\\$&")
    .replace(/[\r\n]/g, "?")}`;
}

/** Reading the index can start a file monitor or a fetch that the repository's config names. */
function askGit(
  { top, gitFolder }: Repository,
  args: string[],
  input: string = "",
): string[] | undefined {
  const options = ["--git-dir", gitFolder, "--work-tree", top, "-c", "core.fsmonitor="];
  const { status, stdout } = spawnSync("git", ["-C", top, ...options, ...args], {
    // Windows looks for a program in the working folder first.
    cwd: dirname(process.execPath),
    env: {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ALLOW_PROTOCOL: "",
      GIT_NO_LAZY_FETCH: "1",
      GIT_OPTIONAL_LOCKS: "0",
    },
    input,
    encoding: "utf8",
    timeout: GIT_TIMEOUT_MS,
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  return status === 0 ? stdout.split("\0").slice(0, -1) : undefined;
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
