import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { commandLine } from "../../shared/command-line.ts";
import { ROOT } from "../paths.ts";
import { type Command, isOnPath, isRoot, runProgram } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

// Debian 13 and Ubuntu 24.04 added "t64" to some names. `apt-get satisfy` takes whichever exists.
const GTK = "libgtk-3-0t64 | libgtk-3-0";
const NSS = "libnss3";

const KEYTAR = join(ROOT, "node_modules/keytar/prebuilds", `linux-${process.arch}`, "keytar.node");

/** The Debian package of each library and program. Every other library comes with GTK. */
const PACKAGES: Record<string, string> = {
  "libasound.so.2": "libasound2t64 | libasound2",
  "libgbm.so.1": "libgbm1",
  "libnspr4.so": NSS,
  "libnss3.so": NSS,
  "libnssutil3.so": NSS,
  "libsecret-1.so.0": "libsecret-1-0",
  "libsmime3.so": NSS,
  "libudev.so.1": "libudev1",
  bwrap: "bubblewrap",
  "dbus-daemon": "dbus",
  "dbus-send": "dbus",
  git: "git",
  "gnome-keyring-daemon": "gnome-keyring",
  ip: "iproute2",
  nsenter: "util-linux",
  openssl: "openssl",
  ps: "procps",
  script: "bsdutils",
  unshare: "util-linux",
  "/usr/bin/jq": "jq",
  "/usr/bin/python3": "python3",
  wine: "wine, wine64",
  Xvfb: "xvfb",
  "xvfb-run": "xvfb",
  xauth: "xauth",
};

function aptCommand(missing: string[]): Command {
  const packages = new Set(missing.map((name) => PACKAGES[name] ?? GTK));
  return ["apt-get", "satisfy", "-y", "--no-install-recommends", [...packages].join(", ")];
}

/** On Linux, makes sure of the libraries that Electron and keytar load, and of the given programs. */
export function requireSystemPackages(electron: string, programs: string[] = []): Promise<void> {
  return requireAll(() => [...missingLibraries(electron), ...missingPrograms(programs)]);
}

export function requirePrograms(programs: string[]): Promise<void> {
  return requireAll(() => missingPrograms(programs));
}

async function requireAll(findMissing: () => string[]): Promise<void> {
  if (process.platform !== "linux") {
    return;
  }
  const missing = findMissing();
  if (missing.length === 0) {
    return;
  }
  if (isOnPath("apt-get")) {
    await install(aptCommand(missing));
  }
  const left = findMissing();
  if (left.length > 0) {
    throw new TaskFailure(`Install the system packages that provide: ${left.join(", ")}`);
  }
}

function missingPrograms(programs: string[]): string[] {
  return programs.filter((program) => !isOnPath(program));
}

function missingLibraries(electron: string): string[] {
  const { stdout } = spawnSync("ldd", [electron, KEYTAR], { encoding: "utf8" });
  const libraries = (stdout ?? "").match(/\S+(?= => not found)/g) ?? [];
  return [...new Set(libraries)];
}

async function install(command: Command): Promise<void> {
  if (!isRoot()) {
    throw new TaskFailure(
      "Some system packages are missing. Install them, then try again:\n" +
        `  sudo apt-get update && sudo ${commandLine(command)}`,
    );
  }
  console.error(`Installing system packages: ${commandLine(command)}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await runProgram(["apt-get", "update", "-qq"], { env });
  await runProgram([...command, "-qq"], { env });
}
