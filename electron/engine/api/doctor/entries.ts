import { existsSync } from "node:fs";
import spawn from "cross-spawn";
import { agentNames } from "../../../../shared/agent-names.ts";
import { count } from "../../../../shared/wording.ts";
import { inspectEntry } from "../../base/config/entry.ts";
import { readConfig } from "../../base/config/file.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { shownPath } from "../../delivery/destinations.ts";
import { launcherPath } from "../../delivery/launcher.ts";
import { launcherCommand } from "../../delivery/launcher-line.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { OwnedEntry } from "../../state/deliveries-schema.ts";
import { type Check, FIX } from "./check.ts";
import { isProbeAnswer, PROBE_FLAG } from "./probe.ts";

const PATIENCE_MS = 30_000;
const DESKTOP_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

/** A program with its arguments, or a line for the shell. */
type Command = string[] | string;

/** The call of the launcher in an entry, in whichever shape its agent takes. */
function commandIn(value: unknown, home: string): Command | undefined {
  if (typeof value === "string") {
    return value.startsWith(launcherCommand(home, ["hook"])) ? value : undefined;
  }
  if (typeof value !== "object" || value === null) {
    return undefined;
  }
  const { command, args = [] } = value as { command?: string | string[]; args?: string[] };
  const words = [command ?? [], args].flat();
  return words[0] === launcherPath(home)
    ? words
    : Object.values(value)
        .map((inner) => commandIn(inner, home))
        .find(Boolean);
}

/** One that is missing, edited or unreadable is a step of the plan, which has its own check. */
function isAsWritten({ file, receipt }: OwnedEntry): boolean {
  try {
    return inspectEntry(readConfig(file), receipt.entry, receipt) === "ours";
  } catch (error) {
    expectedFailure(error);
    return false;
  }
}

/** Starts it as an agent would that has no shell's PATH, and gives what went wrong. */
function faultOf(command: Command, cwd: string): string | undefined {
  const env = {
    ...minimalEnvironment(),
    ...(process.platform !== "win32" && { PATH: DESKTOP_PATH }),
  };
  const shell = typeof command === "string";
  const [program = "", ...args] = shell ? [`${command} ${PROBE_FLAG}`] : [...command, PROBE_FLAG];
  const options = { cwd, env, shell, input: "", timeout: PATIENCE_MS, windowsHide: true };
  const { error, stdout, stderr } = spawn.sync(program, args, { ...options, encoding: "utf8" });
  if (isProbeAnswer(stdout ?? "")) {
    return undefined;
  }
  const [said] = (stderr ?? "").trim().split("\n");
  if (said?.includes(PROBE_FLAG)) {
    return "The launcher starts an older version.";
  }
  return `It ends with: ${said?.slice(0, 300) || error?.message || "no answer."}`;
}

/**
 * Starts what the agents start in this workspace. The commands come from Plugseal's own record, so
 * nothing that a clone put into a config is run.
 */
export function checkEntries(workspace: Workspace): Check[] {
  const { home, root } = workspace;
  const entries = servedIn(workspace).flatMap((each) => readDeliveries(each).entries);
  if (entries.length === 0) {
    return [];
  }
  const id = "launcher";
  const path = launcherPath(home);
  if (!existsSync(path)) {
    const message = `${path} is missing, so agents cannot start Plugseal.`;
    return [{ id, status: "failed", message, hint: FIX }];
  }
  const tried = entries.flatMap((owned) => {
    const { entry } = owned.receipt;
    const command = "value" in entry ? commandIn(entry.value, home) : undefined;
    return command && isAsWritten(owned) ? [{ ...owned, fault: faultOf(command, root) }] : [];
  });
  const failed = tried.filter(({ fault }) => fault !== undefined);
  if (failed.length === 0) {
    const message = `Agents start Plugseal through ${path}. Tried: ${count(tried.length, "entry", "entries")}.`;
    return [{ id, status: "ok", message }];
  }
  const agents = agentNames([...new Set(failed.flatMap((each) => each.agents))]);
  const files = [...new Set(failed.map(({ file }) => shownPath(workspace, file)))].join(", ");
  const message = `${agents} cannot start this Plugseal from ${files}. ${failed[0]?.fault}`;
  return [{ id, status: "failed", message, hint: FIX }];
}
