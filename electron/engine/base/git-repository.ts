import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { pointedAt } from "./git-worktree.ts";

const GIT_TIMEOUT_MS = 5000;

export interface Repository {
  /** The top of the working tree, which may be above the project. */
  top: string;
  gitFolder: string;
  /** Shared by all of a repository's worktrees. */
  excludeFile: string;
}

function repositoryAt(top: string): Repository | undefined {
  const mark = join(top, ".git");
  const gitFolder = statSync(mark).isFile() ? pointedAt(mark, "gitdir:") : mark;
  if (gitFolder === undefined) {
    return undefined;
  }
  const common = pointedAt(join(gitFolder, "commondir")) ?? gitFolder;
  return existsSync(join(common, "HEAD"))
    ? { top, gitFolder, excludeFile: join(common, "info", "exclude") }
    : undefined;
}

export function findRepository(folder: string): Repository | undefined {
  const repository = existsSync(join(folder, ".git")) ? repositoryAt(folder) : undefined;
  return repository ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder)));
}

export function fromTop({ top }: Repository, path: string): string {
  return relative(top, path).replaceAll(sep, "/");
}

/** Reading the index can start a file monitor or a fetch that the repository's config names. */
export function askGit(
  { top, gitFolder }: Repository,
  args: string[],
  input: string = "",
  env: NodeJS.ProcessEnv = {},
): string[] | undefined {
  const options = ["--git-dir", gitFolder, "--work-tree", top, "-c", "core.fsmonitor="];
  const { status, stdout } = spawnSync("git", ["-C", top, ...options, ...args], {
    // Windows looks for a program in the working folder first.
    cwd: dirname(process.execPath),
    env: {
      ...env,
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

/** Those of these paths that git would leave out of a commit, by the user's own rules too. */
export function ignoredIn(repository: Repository, paths: string[]): Set<string> {
  const byName = new Map(paths.map((path) => [`./${fromTop(repository, path)}`, path]));
  const input = [...byName.keys()].map((name) => `${name}\0`).join("");
  const { HOME, XDG_CONFIG_HOME, USERPROFILE } = process.env;
  const args = ["check-ignore", "--no-index", "-z", "--stdin"];
  const names =
    paths.length > 0 && askGit(repository, args, input, { HOME, XDG_CONFIG_HOME, USERPROFILE });
  return new Set((names || []).flatMap((name) => byName.get(name) ?? []));
}
