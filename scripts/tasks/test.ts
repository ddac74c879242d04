import { AGENT_PROGRAMS, installAgents } from "../agents/prepare.ts";
import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { PLAYWRIGHT, runProgram, VITEST } from "../programs.ts";
import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";
import { pathWithUv } from "../runtime/uv.ts";
import { TaskFailure } from "../task-failure.ts";

/** What the tests start on Linux, besides Node and Electron. */
const PROGRAMS = [
  "bwrap",
  "dbus-daemon",
  "dbus-send",
  "git",
  "gnome-keyring-daemon",
  "openssl",
  "ps",
  "script",
  "Xvfb",
];

/** Of the cases with real agents, only the core ones. Playwright puts the project's name first. */
const EVERY_RUN = "^(?! ?agents )|@core";

export async function run(args: string[]): Promise<number> {
  if (args.length > 0) {
    throw new TaskFailure(
      "npm test runs everything. For one file: npx vitest run <file>, or npx playwright test <file>.",
    );
  }
  await requireSystemPackages(findElectron(), [...PROGRAMS, ...AGENT_PROGRAMS]);
  await Promise.all([installAgents(["claude", "codex"]), buildTargets(ALL_TARGETS)]);
  // The tests reach only loopback servers, and this makes every start of Node four times slower.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const unit = await runProgram([...VITEST, "-t", "^(?!.*@slow)"], {
    env: { ...env, PATH: pathWithUv() },
  });
  const chosen = ["--grep", EVERY_RUN, "--grep-invert", "@slow"];
  return unit === 0 ? runProgram([...PLAYWRIGHT, ...chosen], { env }) : unit;
}
