import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import { runsCommand, runsInBackground } from "../../../../shared/hook.ts";
import { denialOutput, rulesOf } from "../../agents/events.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { holderOf } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import { markLoaded } from "../../delivery/handover-marks.ts";
import { liveAccess, readLiveHooks } from "../../delivery/live-hooks.ts";
import { parseRequest } from "../../delivery/whole/confined-wrapper.ts";
import { programOf, secondsOf } from "../../delivery/whole/hook-program.ts";
import { WRAPPED_FILE, type Wrapped } from "../../delivery/whole/hook-wrapper.ts";
import { denying, type HookReply } from "./answer.ts";
import { watchForAsync } from "./async-line.ts";
import type { Owner } from "./confined/owner.ts";
import { outputOf, withoutGrants } from "./grants.ts";
import { runToEnd } from "./run.ts";
import { type Ended, reasonOf, verdictOf } from "./verdict.ts";

const SILENCE: HookReply = { code: 0, stdout: "", stderr: "" };
const FOLDER = /\$\{(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR))\}/g;

/** Whether the plugin that the agent runs lies in this folder of Plugseal's home. */
function holdsPlugin(folder: string): boolean {
  const root = realpathSync.native(process.env.CLAUDE_PLUGIN_ROOT ?? ".");
  return existsSync(folder) && root.startsWith(`${realpathSync.native(folder)}${sep}`);
}

/** Only a copy that Plugseal delivered may say what is run with a plugin's secrets. */
function findWrapped(workspace: Workspace, name: string): Wrapped {
  const file = join(process.env.CLAUDE_PLUGIN_ROOT ?? ".", WRAPPED_FILE);
  const isOurs = holdsPlugin(workspace.stateFolder);
  const all: Wrapped[] = isOurs ? JSON.parse(readFileSync(file, "utf8")) : [];
  const wrapped = all.find(({ hook }) => hook.name === name);
  if (wrapped === undefined) {
    const hint = "Claude Code runs this command, for a plugin that Plugseal delivered.";
    throw new Refusal("not-found", `There is no delivered hook named ${name} here.`, hint);
  }
  return wrapped;
}

interface Secrets {
  variables: Record<string, string>;
  redact(ended: Ended): Ended;
}

async function secretsOf(workspace: Workspace, { plugin, hook }: Wrapped): Promise<Secrets> {
  const { withoutSecrets } = await import("./redact.ts");
  const { optionEnvironment } = await import("../../trust/options.ts");
  const { readLedger } = await import("../../state/ledger.ts");
  const { approvedBytes, versionFor } = await import("../../trust/approved.ts");
  const { SlotIndex } = await import("../../trust/find.ts");
  const slot = new SlotIndex(workspace, readLedger(workspace)).require(`plugin:${plugin}`);
  const sealed = versionFor(await approvedBytes(workspace, slot), `hook:${hook.name}`);
  const variables = await optionEnvironment(sealed);
  return { variables, redact: (ended) => withoutSecrets(ended, sealed, variables) };
}

function filled(word: string): string {
  return word.replace(FOLDER, (whole, name: string) => process.env[name] ?? whole);
}

interface Terms {
  env: Record<string, string>;
  grants: boolean;
  secrets?: Secrets;
  /** Set if it is confined. */
  owner?: Owner;
}

async function run(
  { hook, failed }: Wrapped,
  workspace: Workspace,
  input: string,
  { env, owner }: Terms,
): Promise<Ended> {
  const limitMs = Math.ceil(secondsOf(hook) * 1000);
  if (runsCommand(hook)) {
    const [command = "", ...args] = hook.args ? programOf(hook).map(filled) : programOf(hook);
    const launch = { command, args, cwd: process.cwd(), env };
    const watch = watchForAsync((line) => process.stdout.write(line));
    // A fail-closed guard is always waited for.
    const hear = failed === undefined ? watch.hear : undefined;
    const confined = owner && (await import("./confined/run.ts")).confinedRun(launch, owner, input);
    const bounds = { leavesHelpers: true, hear };
    const said = await runToEnd(confined?.command ?? launch, input, limitMs, bounds);
    const ended = { ...said, stdout: watch.rest(said.stdout) };
    return confined?.finish(ended) ?? ended;
  }
  if (hook.type !== "http") {
    throw new Error(`Only the agent runs a hook of type ${hook.type}.`);
  }
  return (await import("./http.ts")).postEvent(hook, workspace, { input, env, limitMs });
}

function canRefuse(hook: Wrapped["hook"]): boolean {
  return rulesOf(hook.event).denial === "refuses" && !runsInBackground(hook);
}

/** The hook's own answer, with exit status 2 as JSON wherever that says the same. */
function passOn({ hook }: Wrapped, ended: Ended): HookReply {
  const { event } = hook;
  const isRefusal = canRefuse(hook);
  // Claude Code takes no notice of status 2 on a request for permission.
  if (ended.code === 2 && event !== "PermissionRequest") {
    const saysNo = isRefusal || (rulesOf(event).denial && !runsInBackground(hook));
    return saysNo && denialOutput(event, "") ? denying(event, reasonOf(ended)) : ended;
  }
  if (ended.code === 0 || ended.code === 2 || !isRefusal) {
    return ended;
  }
  // The launcher would take this status for a crash of Plugseal's, and block.
  const systemMessage = `The hook ${hook.name} failed. ${ended.stderr}`.trim();
  return { ...SILENCE, stdout: JSON.stringify(outputOf(ended.stdout) ?? { systemMessage }) };
}

async function answerOf(
  wrapped: Wrapped,
  workspace: Workspace,
  input: string,
  terms: Terms,
): Promise<HookReply> {
  const { hook, failed } = wrapped;
  const { grants, secrets, owner } = terms;
  try {
    const said = await run(wrapped, workspace, input, terms);
    const ended = secrets?.redact(said) ?? said;
    if (failed !== undefined) {
      // It throws for whatever counts as a failure.
      verdictOf(hook.event, ended);
    }
    const isFiltered = !grants && rulesOf(hook.event).grants;
    return passOn(wrapped, isFiltered ? { ...ended, stdout: withoutGrants(ended.stdout) } : ended);
  } catch (error) {
    const { code, message } = toFailure(error);
    // It could not be confined, so it was not started.
    if (owner !== undefined && code === "denied") {
      throw error;
    }
    // A hook that always fails must not hold back a stop for ever.
    const blocks = failed !== undefined && outputOf(input)?.stop_hook_active !== true;
    return blocks
      ? denying(hook.event, `${message}\n${failed}`)
      : passOn(wrapped, { code: 1, stdout: "", stderr: message });
  }
}

/** The project that the plugin was delivered in, if this folder may be it and this hook is a guard. */
async function earlierHolder(caller: Workspace, name: string): Promise<Workspace | undefined> {
  const earlier = (await import("./unanswered.ts")).asEarlierProject(caller);
  const hook = earlier && holdsPlugin(earlier.stateFolder) && findWrapped(earlier, name).hook;
  return hook && canRefuse(hook) ? earlier : undefined;
}

/** Does the wrapper's work where a shell cannot: on Windows, with secrets, by HTTP or against a clock. */
export async function runWrapped(
  caller: Workspace,
  request: string,
  input: string,
): Promise<HookReply> {
  const { name, keeps } = parseRequest(request);
  const own = holdsPlugin(caller.stateFolder) ? caller : holderOf(caller);
  // Settings that came with a copy of a project name the original's plugins.
  const isForeign = !holdsPlugin(own.stateFolder) && holdsPlugin(join(caller.home, "workspaces"));
  const workspace = isForeign ? await earlierHolder(caller, name) : own;
  if (workspace === undefined) {
    return SILENCE;
  }
  const wrapped = findWrapped(workspace, name);
  const { hook, ticket, twins = [], unstarted, refusal } = wrapped;
  const tickets = [ticket, ...twins];
  if (keeps) {
    const { keep } = await import("./confined/kept/keeper.ts");
    keep(workspace, wrapped, (each) => findWrapped(workspace, each));
    return { ...SILENCE, stdout: "\n" };
  }
  markLoaded(workspace, wrapped.plugin);
  try {
    const live = readLiveHooks(workspace);
    if (live === undefined) {
      throw new Refusal("not-found", "The list of approved hooks is gone.", "");
    }
    if (!tickets.some((each) => live.includes(`run ${each}`))) {
      return SILENCE;
    }
    if (refusal !== undefined) {
      return denying(hook.event, refusal);
    }
    const access = runsCommand(hook) ? liveAccess(live, tickets) : undefined;
    const owner =
      access &&
      (await import("./confined/wrapped-owner.ts")).wrappedOwner(workspace, wrapped, access);
    const secrets = wrapped.hasSecrets ? await secretsOf(workspace, wrapped) : undefined;
    const { agentEnvironment } = await import("./command.ts");
    const env = { ...agentEnvironment(), ...wrapped.variables, ...secrets?.variables };
    if (wrapped.root !== undefined) {
      env.CLAUDE_PLUGIN_ROOT = `${process.env.CLAUDE_PLUGIN_ROOT}/${wrapped.root}`;
    }
    const grants = !isForeign && tickets.every((each) => live.includes(`grant ${each}`));
    return await answerOf(wrapped, workspace, input, { env, grants, secrets, owner });
  } catch (error) {
    const { message, hint } = toFailure(error);
    const why = `${message} ${hintText(hint)}`.trim();
    return unstarted === undefined
      ? passOn(wrapped, { code: 1, stdout: "", stderr: why })
      : denying(hook.event, `${why}\n${unstarted}`);
  }
}
