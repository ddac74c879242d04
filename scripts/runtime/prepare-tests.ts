import { AGENT_PROGRAMS, installAgents } from "../agents/prepare.ts";
import { ALL_TARGETS, buildTargets } from "../build/targets.ts";
import { findElectron } from "./electron.ts";
import { requireSystemPackages } from "./system-packages.ts";
import { pathWithUv } from "./uv.ts";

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

/** Installs and builds what the tests need, and gives the environments to run them in. */
export async function prepareTests(): Promise<Record<"env" | "unitEnv", NodeJS.ProcessEnv>> {
  await requireSystemPackages(findElectron(), [...PROGRAMS, ...AGENT_PROGRAMS]);
  await Promise.all([installAgents(["claude", "codex"]), buildTargets(ALL_TARGETS)]);
  // The tests reach only loopback servers, and this makes every start of Node four times slower.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  return { env, unitEnv: { ...env, PATH: pathWithUv() } };
}
