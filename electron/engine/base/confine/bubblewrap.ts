import { lstatSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { ifReachable } from "../files/system-error.ts";
import type { Command } from "../process/tree.ts";
import { socketFilter } from "./socket-filter.ts";
import { NAMESPACES } from "./system.ts";
import type { Rule, View } from "./view.ts";

export interface Enclosed extends Command {
  /** Whether it is the first process of its namespace, in place of bubblewrap's own. */
  isInit?: boolean;
}

/** The descriptor of the command's own first input. Bubblewrap reads the two before it. */
export const FIRST_INPUT = 5;

function isFolder(path: string): boolean {
  return ifReachable(() => statSync(path))?.isDirectory() === true;
}

function mountOf({ path, mode, standIn }: Rule): string[] {
  if (mode === "read" || mode === "write") {
    return [mode === "read" ? "--ro-bind-try" : "--bind", standIn ?? path, path];
  }
  return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

/** The code owns its stand-ins, and a link left on the way to a mount would move that mount. */
function clearWayTo(path: string, view: View): void {
  const onDisk = view.behind(path);
  if (onDisk !== undefined) {
    if (view.ruleAt(dirname(path)).path !== dirname(path)) {
      clearWayTo(dirname(path), view);
    }
    if (ifReachable(() => lstatSync(onDisk))?.isSymbolicLink()) {
      rmSync(onDisk);
    }
  }
}

/**
 * The command, run by bubblewrap. Its variables go through a pipe: in an argument list anyone
 * could read them, and in bubblewrap's own environment `LD_PRELOAD` would run unconfined.
 */
export function underBubblewrap(
  program: string,
  { command, args, cwd, env, inputs = [], isInit }: Enclosed,
  view: View,
  network: boolean,
): Command {
  const rules = view.rules();
  const links = view.links();
  for (const path of [...rules.map((rule) => rule.path), ...links.map(([link]) => link)]) {
    clearWayTo(path, view);
  }
  const options = [
    ...NAMESPACES,
    ...(isInit ? ["--as-pid-1"] : []),
    ...(network ? [] : ["--unshare-net"]),
    ...["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"],
    ...rules.flatMap(mountOf),
    ...links.flatMap(([path, target]) => ["--symlink", target, path]),
    // Or a write there would seem to work, and be lost.
    ...rules
      .filter(({ path, mode }) => mode === "hidden" && isFolder(path))
      .flatMap(({ path }) => ["--remount-ro", path]),
    ...["--chdir", cwd, "--seccomp", "4"],
    ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
  ];
  // It would end one option, and what follows it would be another.
  if (options.some((option) => option.includes("\0"))) {
    throw Object.assign(new Error("A value holds a null byte."), { code: "EINVAL" });
  }
  return {
    command: program,
    args: ["--args", "3", "--", command, ...args],
    cwd: "/",
    env: {},
    inputs: [Buffer.from(`${options.join("\0")}\0`), socketFilter(), ...inputs],
  };
}
