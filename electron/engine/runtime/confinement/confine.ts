import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { underBubblewrap } from "../../base/confine/bubblewrap.ts";
import { underSeatbelt } from "../../base/confine/seatbelt.ts";
import { findConfiner } from "../../base/confine/system.ts";
import type { View } from "../../base/confine/view.ts";
import { rememberingTargets } from "../../base/files/real-target.ts";
import type { Command } from "../../base/process/tree.ts";
import { PATTERNS } from "./configuration.ts";
import { isWarded } from "./guarded.ts";
import { behindProxy, PROXY_FILES } from "./hosts/command.ts";
import { programOf } from "./programs.ts";
import { type Scope, viewFor } from "./view.ts";
import { underWarden, untilStatus, wardenFiles } from "./warden/orders.ts";

/** These name sockets that are closed. Without a display, a browser starts headless. */
export const SESSION_VARIABLES: ReadonlySet<string> = new Set([
  "DBUS_SESSION_BUS_ADDRESS",
  "DISPLAY",
  "SSH_AUTH_SOCK",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
]);

/** Where no folder can stand in for another, programs are told of their own. */
function ownFolderVariables({ ownHome }: Scope): Record<string, string> {
  const temporary = join(ownHome, "tmp");
  mkdirSync(temporary, { recursive: true, mode: 0o700 });
  return {
    TMPDIR: temporary,
    XDG_CACHE_HOME: join(ownHome, ".cache"),
    XDG_CONFIG_HOME: join(ownHome, ".config"),
    XDG_DATA_HOME: join(ownHome, ".local/share"),
    XDG_STATE_HOME: join(ownHome, ".local/state"),
    npm_config_cache: join(ownHome, ".npm"),
  };
}

/**
 * The command that runs `given` within its access. It refuses where that cannot be done.
 * `adjust` is for hooks, which add to the view.
 */
export function confine(given: Command, scope: Scope, adjust?: (view: View) => void): Command {
  const confiner = findConfiner(scope.stay !== "kept");
  if ("obstacle" in confiner) {
    const message = "It was approved as confined, and this system cannot confine it.";
    throw new Refusal("denied", message, confiner.obstacle);
  }
  // Afterwards, only the confining program would be known to have failed.
  if (programOf(given) === undefined) {
    const code = given.command === "" ? "EINVAL" : "ENOENT";
    throw Object.assign(new Error("There is no such program."), { code });
  }
  const variables = Object.entries(given.env).filter(([name]) => !SESSION_VARIABLES.has(name));
  const env = Object.fromEntries(variables);
  const { network, hosts } = scope.access;
  const code = [...scope.code, ...(hosts ? PROXY_FILES : []), ...(isWarded() ? wardenFiles() : [])];
  const view = rememberingTargets(() => viewFor(given, { ...scope, code }));
  const { program } = confiner;
  adjust?.(view);

  function ward(command: Command): Command {
    return isWarded() ? underWarden(command, view.guarded, scope.stay) : command;
  }

  function enclose(command: Command): Command {
    if (process.platform === "linux") {
      const enclosed = underBubblewrap(program, command, view, network);
      return isWarded() && scope.stay === "helpers" ? untilStatus(enclosed) : enclosed;
    }
    const told = { ...command, env: { ...command.env, ...ownFolderVariables(scope) } };
    return underSeatbelt(program, told, view, scope.access, PATTERNS);
  }

  const command = { ...given, env };
  return hosts ? behindProxy(command, hosts, enclose, ward) : enclose(ward(command));
}
