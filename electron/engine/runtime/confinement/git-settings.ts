/** Lets confined git work as the user's does. Their configuration stays hidden, as it can hold tokens. */
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { repositoryOf, worktreeAt } from "../../base/git-worktree.ts";
import { findProgram } from "../../base/process/find-program.ts";
import type { Command } from "../../base/process/tree.ts";
import type { Scope } from "./view.ts";

const EXCLUDES = "core.excludesfile";
const KEYS = String.raw`^(user\.(name|email)|safe\.directory|core\.(autocrlf|eol|excludesfile))$`;
const LISTED = /(\w+)\0([^\n\0]+)\n([^\0]*)\0/g;
const LIMIT_MS = 2000;

type Setting = [key: string, value: string];

function usersFile(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", name);
}

/** This git is not confined, so it must not be one that the code could have written. */
function trustedGit({ project, data, access }: Scope): string | undefined {
  const open = [project, ...data, ...access.write];
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .filter((folder) =>
      open.every(
        (each) => !isInside(each, folder) && !isInside(each, realTarget(folder) ?? folder),
      ),
    );
  return findProgram("git", { path: folders.join(delimiter) });
}

/** The user's own settings, less those that the project's repository overrides. */
function usersSettings(scope: Scope): Setting[] {
  const hasAny = [join(homedir(), ".gitconfig"), usersFile("config")].some(existsSync);
  const git = hasAny ? trustedGit(scope) : undefined;
  if (git === undefined) {
    return [];
  }
  const { stdout } = spawnSync(git, ["config", "-z", "--show-scope", "--get-regexp", KEYS], {
    cwd: scope.project,
    env: { HOME: homedir(), XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME },
    encoding: "utf8",
    timeout: LIMIT_MS,
  });
  const listed = [...(stdout ?? "").matchAll(LISTED)];
  const overridden = listed.flatMap(([, from, key]) =>
    from === "local" || from === "worktree" ? [key] : [],
  );
  return listed.flatMap(([, from, key = "", value = ""]): Setting[] =>
    from === "global" && !overridden.includes(key) ? [[key, value]] : [],
  );
}

/** Without it, `git add .` would take the files that the user keeps out of every repository. */
function ignoreFile(settings: Setting[]): string | undefined {
  const named = settings.findLast(([key]) => key === EXCLUDES)?.[1] ?? usersFile("ignore");
  const path = named.replace(/^~(?=\/)/, homedir);
  const real = isAbsolute(path) ? realTarget(path) : undefined;
  // It may lie where the code can write, and have been swapped for a link to a key.
  const isOne = real !== undefined && /ignore|exclude/i.test(basename(real));
  return isOne && ifReachable(() => statSync(real))?.isFile() ? real : undefined;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Adds who the user is to git, what they ignore, and a worktree's repository to read. */
export function withGitSettings<Given extends Command>(given: Given, scope: Scope): [Given, Scope] {
  const own = usersSettings(scope);
  const ignored = ignoreFile(own);
  const settings = own.filter(([key]) => key !== EXCLUDES).map((each) => each.join("="));
  const words = ignored === undefined ? settings : [...settings, `${EXCLUDES}=${ignored}`];
  const added = words.length === 0 ? {} : { GIT_CONFIG_PARAMETERS: words.map(quoted).join(" ") };

  const main = worktreeAt(scope.project)?.projectRoot;
  const shown = [ignored, main && repositoryOf(main)?.gitFolder].flatMap((path) =>
    path && !isInside(scope.project, path) ? [path] : [],
  );
  return [
    { ...given, env: { ...added, ...given.env } },
    { ...scope, code: [...scope.code, ...shown] },
  ];
}
