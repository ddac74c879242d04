import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { identityOf, isSameFolder } from "./files/identity.ts";
import { namesIn } from "./files/names-in.ts";
import { ifReachable } from "./files/system-error.ts";
import { plugsealHome } from "./home.ts";
import { readProjects } from "./projects.ts";

/** A folder in a working tree that `git worktree add` made. */
export interface Worktree {
  /** Stays when the worktree is moved, and differs for a later one of the same name. */
  id: string;
  /** The same folder in the main checkout, or the bare repository. */
  projectRoot: string;
  isBare: boolean;
  /** Whether the folder is the top of the working tree. */
  isTop: boolean;
}

const MAX_POINTER_BYTES = 8192;
const BARE = /^\s*bare\s*=\s*true\s*$/im;

/** The path in one of git's one-line files. */
export function pointedAt(file: string, prefix: string = ""): string | undefined {
  const stats = ifReachable(() => statSync(file));
  const isPointer = stats?.isFile() && stats.size <= MAX_POINTER_BYTES;
  const text = isPointer ? ifReachable(() => readFileSync(file, "utf8")) : undefined;
  return text?.startsWith(prefix)
    ? resolve(dirname(file), text.slice(prefix.length).trim())
    : undefined;
}

function realFolder(path: string | undefined): string | undefined {
  const real = path === undefined ? undefined : ifReachable(() => realpathSync.native(path));
  return real !== undefined && statSync(real).isDirectory() ? real : undefined;
}

function topOf(folder: string): string | undefined {
  if (ifReachable(() => lstatSync(join(folder, ".git"), { throwIfNoEntry: false }))) {
    return folder;
  }
  return dirname(folder) === folder ? undefined : topOf(dirname(folder));
}

function isBare(gitFolder: string): boolean {
  const config = join(gitFolder, "config");
  const isRepository = existsSync(join(gitFolder, "HEAD")) && existsSync(config);
  return isRepository && BARE.test(ifReachable(() => readFileSync(config, "utf8")) ?? "");
}

/** Git goes on working in a worktree that was moved by hand, and still names its old path. */
function movedFrom(path: string, seenAt?: string): string | undefined {
  const known = readProjects(plugsealHome()).findLast(
    ({ root, formerRoots }) => root === path || formerRoots.includes(path),
  );
  const top = known && realFolder(seenAt ?? known.root);
  const identity = top && identityOf(top);
  return known && identity && isSameFolder(known.identity, identity) ? top : undefined;
}

/** `entry` is the worktree's folder in its repository, `<git folder>/worktrees/<name>`. */
function topNamedBy(entry: string, seenAt?: string): string | undefined {
  const mark = pointedAt(join(entry, "gitdir"));
  return mark && (realFolder(dirname(mark)) ?? movedFrom(dirname(mark), seenAt));
}

/** Git writes this file once, as it makes the worktree. */
function idOf(entry: string): string | undefined {
  const made = ifReachable(() => statSync(join(entry, "commondir")).mtimeMs);
  return made === undefined ? undefined : `${basename(entry)}@${Math.floor(made)}`;
}

/**
 * A `.git` file travels with a copy or an archive, and can name anyone's repository. So only the
 * repository's own link back counts, and which repository that is follows from where the link
 * lies, never from a `commondir`. A submodule has no such link. Starts no process.
 */
export function worktreeAt(root: string): Worktree | undefined {
  const top = topOf(root);
  const entry = top && realFolder(pointedAt(join(top, ".git"), "gitdir:"));
  if (!entry || basename(dirname(entry)) !== "worktrees" || topNamedBy(entry, top) !== top) {
    return undefined;
  }
  const [id, gitFolder, isTop] = [idOf(entry), dirname(dirname(entry)), root === top];
  if (id === undefined) {
    return undefined;
  }
  if (isBare(gitFolder)) {
    return isTop ? { id, projectRoot: gitFolder, isBare: true, isTop } : undefined;
  }
  const projectRoot = join(dirname(gitFolder), relative(top, root));
  // A link in the main checkout could lead to any other project.
  return basename(gitFolder) === ".git" && realFolder(projectRoot) === projectRoot
    ? { id, projectRoot, isBare: false, isTop }
    : undefined;
}

/** The git folder of a main checkout or a bare repository, and the project's path from its top. */
export function repositoryOf(
  projectRoot: string,
): { gitFolder: string; inner: string; isBare: boolean } | undefined {
  if (isBare(projectRoot)) {
    return { gitFolder: projectRoot, inner: "", isBare: true };
  }
  const top = topOf(projectRoot);
  const gitFolder = top && join(top, ".git");
  return gitFolder && existsSync(join(gitFolder, "HEAD"))
    ? { gitFolder, inner: relative(top, projectRoot), isBare: false }
    : undefined;
}

/** The project's folder in the worktree around `folder`, if that is one of its own worktrees. */
export function counterpartAround(folder: string, projectRoot: string): string | undefined {
  const top = topOf(folder);
  const isLinked = top !== undefined && pointedAt(join(top, ".git"), "gitdir:") !== undefined;
  const inner = isLinked ? repositoryOf(projectRoot)?.inner : undefined;
  const root = top && inner !== undefined ? realFolder(join(top, inner)) : undefined;
  return root && worktreeAt(root)?.projectRoot === projectRoot ? root : undefined;
}

/** Each worktree that the repository knows, with the project's folder in it if that is in reach. */
export function listWorktrees(projectRoot: string): { id: string; root?: string }[] {
  const repository = repositoryOf(projectRoot);
  if (repository === undefined) {
    return [];
  }
  const parent = join(repository.gitFolder, "worktrees");
  return namesIn(parent).flatMap((name) => {
    const [id, top] = [idOf(join(parent, name)), topNamedBy(join(parent, name))];
    return id === undefined ? [] : { id, root: realFolder(top && join(top, repository.inner)) };
  });
}
