import { PLAYWRIGHT, runProgram } from "../programs.ts";
import { findElectron, findElectronFolder } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";

const PROGRAMS = ["bwrap", "dbus-daemon", "dbus-send", "git", "gnome-keyring-daemon", "Xvfb"];

/** Installs Plugseal in each way that a user can, and tries it. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  await requireSystemPackages(findElectron(), PROGRAMS);
  // No install then downloads a runtime of its own.
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: findElectronFolder() };
  return runProgram([...PLAYWRIGHT, "--config", "e2e/install", ...args], { env });
}
