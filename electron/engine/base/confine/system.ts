import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ifReachable } from "../files/system-error.ts";
import { findProgram } from "../process/find-program.ts";
import { hasSocketFilter } from "./socket-filter.ts";

/** The program that confines on this system, or why there is none and what to do. */
export type Confiner = { program: string } | { obstacle: string };

const SEATBELT = "/usr/bin/sandbox-exec";
const PROBE_MS = 5000;

export const NAMESPACES: string[] = ["--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"];

/** The kernel's settings that refuse namespaces, each with the value that does and the remedy. */
const SWITCHES: [setting: string, closed: string, remedy: string][] = [
  ["user.max_user_namespaces", "0", "Raise user.max_user_namespaces with sysctl."],
  [
    "kernel.unprivileged_userns_clone",
    "0",
    "Set kernel.unprivileged_userns_clone to 1 with sysctl.",
  ],
  [
    "kernel.apparmor_restrict_unprivileged_userns",
    "1",
    "Install apparmor-profiles and enable its profile bwrap-userns-restrict.",
  ],
];

const proven = new Set<string>();

function works(program: string, args: string[]): boolean {
  const options = { env: {}, stdio: "ignore", timeout: PROBE_MS } as const;
  if (
    proven.has(program) ||
    spawnSync(program, [...args, "/bin/sh", "-c", ":"], options).status === 0
  ) {
    proven.add(program);
  }
  return proven.has(program);
}

function wayToNamespaces(): string {
  const found = SWITCHES.find(([setting, closed]) => {
    const path = `/proc/sys/${setting.replace(".", "/")}`;
    return ifReachable(() => readFileSync(path, "utf8"))?.trim() === closed;
  });
  return found?.[2] ?? "A container or another sandbox around Plugseal has to allow them.";
}

function bubblewrap(isTried: boolean): Confiner {
  // The system's own comes first, since a project can be on the PATH.
  const program = findProgram("/usr/bin/bwrap") ?? findProgram("bwrap");
  if (program === undefined) {
    return { obstacle: "To confine code, install the package bubblewrap." };
  }
  return !isTried ||
    works(program, [...NAMESPACES, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"])
    ? { program }
    : { obstacle: `To confine code, let bubblewrap make namespaces. ${wayToNamespaces()}` };
}

/** Bubblewrap is tried first, unless the caller has no use for the reason why it fails. */
export function findConfiner(isTried: boolean = true): Confiner {
  if (process.platform === "linux" && hasSocketFilter()) {
    return bubblewrap(isTried);
  }
  if (process.platform === "darwin") {
    return works(SEATBELT, ["-p", "(version 1)(allow default)"])
      ? { program: SEATBELT }
      : { obstacle: "To confine code, start Plugseal outside any other sandbox." };
  }
  return { obstacle: "Plugseal confines code only on macOS, and on Linux for x64 and arm64." };
}

export function obstacleToConfining(): string | undefined {
  const confiner = findConfiner();
  return "obstacle" in confiner ? confiner.obstacle : undefined;
}
