import { join } from "node:path";
import { type Host, parseHost } from "../../../base/confine/host-names.ts";
import type { Command } from "../../../base/process/tree.ts";
import { INSTALLATION_ROOT } from "../../../installation.ts";
import { BRIDGE_PORT, inBothCases, LOOPBACK, proxyVariables } from "./variables.ts";

/** What the proxy's process is told. */
export interface Plan extends Omit<Command, "inputs"> {
  /** In base64. */
  inputs: string[];
  allowed: Host[];
  /** Whether the sandbox has a network of its own. If not, Seatbelt is told the proxy's port. */
  isBridged: boolean;
}

type Wrap = (command: Command) => Command;

const PROXY = guest("hosts-proxy");
const BRIDGE = guest("hosts-bridge");
const PRELOAD = guest("hosts-preload");

/** What the sandbox has to show. */
export const PROXY_FILES: string[] = [process.execPath, BRIDGE, PRELOAD];

const OWN_NAMES = ["localhost", LOOPBACK, "::1"];
const USERS_ROUTE = /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

/** The code takes the shell's place, and gets nothing of the channel to the proxy. */
const BRIDGE_FIRST = `/usr/bin/env -i ELECTRON_RUN_AS_NODE=1 NODE_CHANNEL_FD="$NODE_CHANNEL_FD" \\
  "$1" "$2" </dev/null >&2 || exit
eval "exec $NODE_CHANNEL_FD>&-"
unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE
shift 2
exec "$@"`;

function guest(name: string): string {
  return join(INSTALLATION_ROOT, "dist", "guests", `${name}.cjs`);
}

function toldOfProxy(given: Command, allowed: Host[]): Command {
  // The rest of these lead to the code's own ports.
  const unnamed = OWN_NAMES.filter((name) => !allowed.some((host) => host.name === name));
  const env = {
    ...given.env,
    ...inBothCases(["NO_PROXY"], unnamed.join(",")),
    NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)} ${given.env.NODE_OPTIONS ?? ""}`.trim(),
  };
  // The desktop build ignores NODE_OPTIONS.
  const preload = given.command === process.execPath ? ["--require", PRELOAD] : [];
  return { ...given, args: [...preload, ...given.args], env };
}

function bridged(told: Command, ward: Wrap): Command {
  const given = ward({ ...told, env: { ...told.env, ...proxyVariables(BRIDGE_PORT) } });
  return {
    ...given,
    command: "/bin/sh",
    args: ["-c", BRIDGE_FIRST, "sh", process.execPath, BRIDGE, given.command, ...given.args],
  };
}

/** The command, with a way to these hosts. `enclose` must take every other way from it. */
export function behindProxy(
  given: Command,
  hosts: string[],
  enclose: Wrap,
  ward: Wrap = (command) => command,
): Command {
  const allowed = hosts.flatMap((text) => parseHost(text) ?? []);
  const isBridged = process.platform === "linux";
  const told = toldOfProxy(given, allowed);
  const { command, args, cwd, env, inputs = [] } = enclose(isBridged ? bridged(told, ward) : told);
  const encoded = inputs.map((input) => input.toString("base64"));
  const plan: Plan = { command, args, cwd, env, inputs: encoded, allowed, isBridged };
  const route = Object.entries(process.env).filter(([name]) => USERS_ROUTE.test(name));
  return {
    command: process.execPath,
    args: [PROXY],
    cwd: "/",
    env: { ...Object.fromEntries(route), ELECTRON_RUN_AS_NODE: "1" },
    inputs: [Buffer.from(JSON.stringify(plan))],
  };
}
