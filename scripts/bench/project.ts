import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../paths.ts";

export interface Project {
  cwd: string;
  env: Record<string, string>;
  node(args: string[]): string;
  plugseal(args: string[], input?: string): string;
}

/** A project with a home folder of its own, in which to run Node and the built CLI. */
export function scratchProject(folder: string): Project {
  const home = join(folder, "home");
  const cwd = join(folder, "project");
  mkdirSync(home);
  mkdirSync(join(cwd, ".git"), { recursive: true });
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS, for one, slows every start and flatters a ratio.
  const env = { HOME: home, USERPROFILE: home, PLUGSEAL_HOME: join(home, ".plugseal") };
  const node = (args: string[], input?: string): string =>
    execFileSync(process.execPath, args, { cwd, env, input, encoding: "utf8" });
  return { cwd, env, node, plugseal: (args, input) => node([CLI, ...args], input) };
}
