import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { type LoopbackRegistry, startRegistry } from "./npm.ts";
import { type Files, packageFolder, writeFiles } from "./scratch.ts";

/** A registry that this process is pointed at, with no other npm setting, until the test ends. */
export async function serveRegistry(): Promise<LoopbackRegistry> {
  const registry = await startRegistry();
  onTestFinished(() => registry.stop());
  forgetNetworkSettings();
  vi.stubEnv("npm_config_registry", registry.url);
  return registry;
}

export function forgetNetworkSettings(): void {
  for (const name of Object.keys(process.env)) {
    if (/^(?:npm_config_|git_|(?:https?|all|no)_proxy$)/i.test(name)) {
      vi.stubEnv(name, undefined);
    }
  }
}

export interface LocalRepository {
  folder: string;
  /** `git+file://…`, to which `#ref::path:dir` can be added. */
  spec: string;
  git(...args: string[]): string;
  /** Returns the commit's id. */
  commit(files: Files): string;
}

/** A real repository in a scratch folder, with these files as the first commit on `main`. */
export function localRepository(
  name: string,
  files: Files,
  ...initFlags: string[]
): LocalRepository {
  const folder = packageFolder(name, {});
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

  function git(...args: string[]): string {
    return execFileSync("git", [...author, ...args], { cwd: folder, env, stdio: "pipe" })
      .toString()
      .trim();
  }

  function commit(changes: Files): string {
    writeFiles(folder, changes);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message=Change");
    return git("rev-parse", "HEAD");
  }

  git("init", "--quiet", "--initial-branch=main", ...initFlags);
  commit(files);
  return { folder, spec: `git+${pathToFileURL(folder).href}`, git, commit };
}
