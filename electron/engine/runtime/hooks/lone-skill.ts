import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { CodeAccess } from "../../../../shared/access.ts";
import { ACTIVE_CONTENT } from "../../../../shared/extension.ts";
import { hintText } from "../../../../shared/hint.ts";
import { type CommandHook, runsCommand, runsInBackground } from "../../../../shared/hook.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { rulesOf } from "../../agents/events.ts";
import { WHOLE_AGENT } from "../../agents/hooking.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { programOf, secondsOf } from "../../delivery/whole/hook-program.ts";
import { loneSkillHooks } from "../../formats/lone-skill-hooks.ts";
import { dataPath } from "../../state/data-path.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { readLedger } from "../../state/ledger.ts";
import { approvedBytes, type Sealed } from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { HookReply } from "./answer.ts";
import { watchForAsync } from "./async-line.ts";
import { agentEnvironment } from "./command.ts";
import { type Owner, projectOf, real } from "./confined/owner.ts";
import { confinedRun } from "./confined/run.ts";
import { outputOf, withoutGrants } from "./grants.ts";
import { runToEnd } from "./run.ts";
import type { Ended } from "./verdict.ts";

const SILENCE: HookReply = { code: 0, stdout: "", stderr: "" };
const FOLDER = /\$\{(CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR))\}/g;

function telling(systemMessage: string): HookReply {
  return { ...SILENCE, stdout: JSON.stringify({ systemMessage }) };
}

/** Not taken from a variable, which a project's settings could set. */
function deliveredFolder(sealed: Sealed): string | undefined {
  return readDeliveries(sealed.workspace).copies.find(
    ({ extension, agents, path }) =>
      extension === refKey(sealed) && agents.includes(WHOLE_AGENT) && existsSync(path),
  )?.path;
}

function ownerOf(sealed: Sealed, access: CodeAccess): Owner {
  const { workspace } = sealed;
  // With its kind, so that it has none of the folders of a plugin with the same id.
  const id = refKey(sealed);
  const data = dataPath({ workspace, id });
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const delivered = deliveredFolder(sealed);
  // Skills of one set call each other's scripts, and Personal's lie in a hidden folder.
  const beside = delivered !== undefined && workspace.personal ? [real(dirname(delivered))] : [];
  return {
    workspace,
    id,
    boundary: ACTIVE_CONTENT,
    access: { ...access, read: [...access.read, ...beside] },
    isGuard: false,
    root: real(delivered ?? sealed.folder),
    data: real(data),
    project: projectOf(workspace, process.env.CLAUDE_PROJECT_DIR || workspace.root, process.cwd()),
  };
}

async function run(hook: CommandHook, input: string, owner?: Owner): Promise<Ended> {
  const env = agentEnvironment();
  const filled = (word: string): string =>
    word.replace(FOLDER, (whole, name: string) => env[name] ?? whole);
  const [command = "", ...args] = hook.args ? programOf(hook).map(filled) : programOf(hook);
  const launch = { command, args, cwd: process.cwd(), env };
  const confined = owner && confinedRun(launch, owner, input);
  const { hear, rest } = watchForAsync((line) => process.stdout.write(line));
  const limitMs = Math.ceil(secondsOf(hook) * 1000);
  const bounds = { leavesHelpers: true, hear };
  const said = await runToEnd(confined?.command ?? launch, input, limitMs, bounds);
  const ended = { ...said, stdout: rest(said.stdout) };
  return confined?.finish(ended) ?? ended;
}

function passOn(hook: CommandHook, key: string, ended: Ended): HookReply {
  const { grants, denial } = rulesOf(hook.event);
  const stdout = grants ? withoutGrants(ended.stdout) : ended.stdout;
  const { code, stderr } = ended;
  if (code === 0 || code === 2 || denial !== "refuses" || runsInBackground(hook)) {
    return { code, stdout, stderr };
  }
  // The launcher would take this status for a crash of Plugseal's, and block.
  return outputOf(stdout)
    ? { ...SILENCE, stdout }
    : telling(`A hook of ${key} failed. ${stderr}`.trim());
}

/** Runs `<the skill's key>/<the hook's name>` by the agent's rules, for as long as it is approved. */
export async function runSkillHook(
  workspace: Workspace,
  request: string,
  input: string,
): Promise<HookReply> {
  const [key = "", name] = request.split("/");
  try {
    const [slot] = new SlotIndex(workspace, readLedger(workspace)).matches(key);
    const approval = slot?.record?.boundaries.find(({ id }) => id === ACTIVE_CONTENT);
    if (!slot?.record?.enabled || approval === undefined) {
      return SILENCE;
    }
    const sealed = await approvedBytes(workspace, slot);
    const hook = loneSkillHooks(sealed.content)?.hooks.find((each) => each.name === name);
    if (hook === undefined || !runsCommand(hook)) {
      return telling(`A hook of ${key} has changed. It runs again in a new session.`);
    }
    const { access } = approval;
    const owner = access?.confined ? ownerOf(sealed, access) : undefined;
    return passOn(hook, key, await run(hook, input, owner));
  } catch (error) {
    const { message, hint } = toFailure(error);
    return telling(`A hook of ${key} failed. ${message} ${hintText(hint)}`.trim());
  }
}
