import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../paths.ts";

export interface Project {
  cwd: string;
  env: Record<string, string>;
  node(args: string[]): string;
  plugseal(args: string[], input?: string): string;
  /** Makes the project and its home folder as they were at first. */
  empty(): void;
}

/** A project with a home folder of its own, in which to run Node and the built CLI. */
export function scratchProject(folder: string): Project {
  const home = join(folder, "home");
  const cwd = join(folder, "project");
  // Little is inherited: NODE_EXTRA_CA_CERTS, for one, slows every start and flatters a ratio.
  const env = {
    PATH: process.env.PATH ?? "",
    HOME: home,
    USERPROFILE: home,
    TMPDIR: join(folder, "tmp"),
    PLUGSEAL_HOME: join(home, ".plugseal"),
    PLUGSEAL_AGENT_POLICY_DIR: join(home, "managed"),
    DISABLE_TELEMETRY: "1",
  };

  function node(args: string[], input?: string): string {
    const options = { cwd, env, input, encoding: "utf8", maxBuffer: Infinity } as const;
    return execFileSync(process.execPath, args, options);
  }

  function empty(): void {
    for (const path of [home, cwd]) {
      rmSync(path, { recursive: true, force: true });
      mkdirSync(path, { recursive: true });
    }
    execFileSync("git", ["init", "--quiet"], { cwd, env });
  }

  empty();
  mkdirSync(env.TMPDIR);
  return { cwd, env, node, plugseal: (args, input) => node([CLI, ...args], input), empty };
}
