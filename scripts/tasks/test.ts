import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { type Command, runProgram, VITEST } from "../programs.ts";
import { hasDisplay } from "../runtime/display.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";
import { TaskFailure } from "../task-failure.ts";

const PLAYWRIGHT: Command = [process.execPath, "node_modules/@playwright/test/cli.js", "test"];
const XVFB: Command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"];
const KEYRING_PROGRAMS = ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"];

export async function run(args: string[]): Promise<number> {
  if (args.length > 0) {
    throw new TaskFailure(
      "npm test runs everything. For one file: npx vitest run <file>, or npx playwright test <file>.",
    );
  }
  const display = hasDisplay() ? [] : ["xvfb-run", "xauth"];
  await requireSystemPackages(findElectron(), [...KEYRING_PROGRAMS, ...display]);
  await buildTargets(ALL_TARGETS);
  const unit = await runProgram(VITEST);
  if (unit !== 0) {
    return unit;
  }
  return runProgram(hasDisplay() ? PLAYWRIGHT : [...XVFB, ...PLAYWRIGHT]);
}
