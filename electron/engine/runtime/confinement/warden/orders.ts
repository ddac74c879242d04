import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Enclosed } from "../../../base/confine/bubblewrap.ts";
import { FIRST_INPUT } from "../../../base/confine/bubblewrap.ts";
import type { Guarded } from "../../../base/confine/view.ts";
import type { Command } from "../../../base/process/tree.ts";
import { INSTALLATION_ROOT } from "../../../installation.ts";
import { STATUS_AT } from "./messages.ts";

/** The warden stays for the `helpers` that the code leaves running, or is `kept` to run jobs. */
export type Stay = "helpers" | "kept";

export interface Orders extends Omit<Command, "inputs"> {
  guarded: Guarded;
  stay?: Stay;
}

const WARDEN = join(INSTALLATION_ROOT, "dist", "guests", "warden.cjs");

const UNTIL_STATUS = `exec 7<&0 8>&1
{ "$@" ${STATUS_AT}>&1 <&7 >&8 7<&- 8>&- & } | {
  read -r status
  case $status in '' | *[!0-9]*) exit 1 ;; esac
  exit "$status"
}`;

/** Ends as the code does, with its status, though the sandbox stays for its helpers. */
export function untilStatus(enclosed: Command): Command {
  const { command, args } = enclosed;
  return { ...enclosed, command: "/bin/sh", args: ["-c", UNTIL_STATUS, "sh", command, ...args] };
}

/** What has to be visible for the warden to start. */
export function wardenFiles(): string[] {
  const koffi = dirname(createRequire(WARDEN).resolve("koffi"));
  const modules = join(INSTALLATION_ROOT, "node_modules", "koffi");
  return [process.execPath, WARDEN, koffi, modules, join(koffi, "..", "@koromix")];
}

/** The warden gets none of the code's variables, since `NODE_OPTIONS` would run code inside it. */
export function underWarden(
  { command, args, cwd, env }: Command,
  guarded: Guarded,
  stay?: Stay,
): Enclosed {
  const orders: Orders = { command, args, cwd, env, guarded, stay };
  if ([command, ...args, ...Object.entries(env).flat()].some((text) => text.includes("\0"))) {
    throw Object.assign(new Error("A value holds a null byte."), { code: "EINVAL" });
  }
  return {
    command: process.execPath,
    args: [WARDEN, String(FIRST_INPUT)],
    cwd: "/",
    env: { ELECTRON_RUN_AS_NODE: "1" },
    inputs: [Buffer.from(JSON.stringify(orders))],
    isInit: true,
  };
}
