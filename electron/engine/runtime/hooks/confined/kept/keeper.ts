/**
 * A sandbox and its warden take too long to start for each call of a hook. So on Linux a keeper,
 * which is not confined, holds them for one plugin for as long as its agent runs.
 */
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { canGuardNames } from "../../../../base/confine/name-guard.ts";
import { removeTree } from "../../../../base/files/staging.ts";
import { ifReachable } from "../../../../base/files/system-error.ts";
import type { Workspace } from "../../../../base/workspace.ts";
import { confinedHooksPath, liveAccess, readLiveHooks } from "../../../../delivery/live-hooks.ts";
import type { Wrapped } from "../../../../delivery/whole/hook-wrapper.ts";
import { MOVED_BY } from "../../../tools/protected-names.ts";
import type { Owner } from "../owner.ts";
import { wrappedOwner } from "../wrapped-owner.ts";
import { type Asked, askedOf, runCall } from "./call.ts";
import { Sandboxes } from "./sandboxes.ts";
import { type Caller, closeSlots, openSlots } from "./slots.ts";

const WATCH_MS = 200;
/** A confinement is worked out from the keeper's own values of these. */
const SHAPING = [
  ...["HOME", "PATH", "TMPDIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"],
  ...Object.keys(MOVED_BY),
];

/** Undefined once the process has ended. It tells one process from a later one with the same id. */
function startTimeOf(pid: string): string | undefined {
  const stat = ifReachable(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}

function isForThisKeeper({ env }: Asked): boolean {
  // A shell that is given no PATH may pass on one of its own.
  return SHAPING.every((name) => env[name] === process.env[name] || (name === "PATH" && !env.PATH));
}

/** Takes the calls of a plugin's hooks from now on, and starts the sandbox that `first` needs. */
export function keep(workspace: Workspace, first: Wrapped, find: (name: string) => Wrapped): void {
  const agent = String(Number(process.env.CLAUDE_PID));
  const agentStarted = startTimeOf(agent);
  const parent = join(confinedHooksPath(workspace), first.plugin);
  const folder = (agentStarted && openSlots(parent, agent, (caller) => void take(caller))) ?? "";
  if (folder === "") {
    return;
  }
  const transcripts = join(folder, "transcripts");
  const sandboxes = new Sandboxes(transcripts);
  // Without a warden, mounts alone protect, and have to be made anew for each call.
  const canKeep = canGuardNames();
  let calls = 0;
  let isReplaced = false;

  function ownerOf(wrapped: Wrapped, cwd?: string): Owner | undefined {
    const tickets = [wrapped.ticket, ...(wrapped.twins ?? [])];
    const access = canKeep && liveAccess(readLiveHooks(workspace) ?? [], tickets);
    // The proxy of named hosts could not tell which call it had refused.
    return access && !access.hosts ? wrappedOwner(workspace, wrapped, access, cwd) : undefined;
  }

  async function serve(caller: Caller): Promise<void> {
    const asked = askedOf(caller.pid);
    if (!isForThisKeeper(asked)) {
      isReplaced = true;
      closeSlots(folder);
      return;
    }
    const wrapped = find(asked.name);
    const owner = ownerOf(wrapped, asked.cwd);
    if (owner === undefined) {
      return;
    }
    const { sandbox, release } = sandboxes.lease(owner);
    void caller.gone.then(release);
    if ((await sandbox.started) && sandbox.canStartIn(asked.cwd)) {
      await runCall({ caller, asked, wrapped, owner }, sandbox, transcripts);
    }
  }

  /** Whatever goes wrong, the wrapper is left without an answer, and the launcher can say why. */
  async function take(caller: Caller): Promise<void> {
    calls++;
    void caller.gone.then(() => calls--);
    await serve(caller).catch(() => {});
    caller.end();
  }

  // The sandboxes end as their input closes.
  process.on("exit", () => removeTree(folder));
  process.on("SIGTERM", () => process.exit());
  setInterval(() => {
    // Its folder goes with its plugin, and with a project that is moved.
    const isSpent = isReplaced || !existsSync(folder);
    if (startTimeOf(agent) !== agentStarted || (isSpent && calls === 0)) {
      process.exit();
    }
  }, WATCH_MS);
  mkdirSync(transcripts);
  setImmediate(() => {
    try {
      const owner = ownerOf(first);
      if (owner !== undefined) {
        sandboxes.lease(owner).release();
      }
    } catch {
      // The first call meets the same fault, and reports it.
    }
  });
}
