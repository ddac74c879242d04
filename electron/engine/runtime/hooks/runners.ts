import type { AgentId } from "../../../../shared/delivery.ts";
import { type ErrorCode, Refusal } from "../../../../shared/failure.ts";
import { runsCommand, runsInBackground } from "../../../../shared/hook.ts";
import { runsPlugins } from "../../agents/hooking.ts";
import type { Workspace } from "../../base/workspace.ts";
import { secondsOf } from "../../delivery/whole/hook-program.ts";
import type { Approved, Hook } from "../../trust/approved.ts";
import { type AnyHook, isGuard, triggerOf } from "../../trust/hook-terms.ts";
import { optionsOf } from "../../trust/settings.ts";
import type { Programs } from "../programs/programs.ts";
import { commandOf } from "./command.ts";
import { type HookEvent, textIn } from "./event.ts";
import { payloadOf, programVerdict } from "./payload.ts";
import { outOfTime, runInBackground, runToEnd } from "./run.ts";
import { type Verdict, verdictIn, verdictOf } from "./verdict.ts";

const FAILED_CALL: ErrorCode[] = ["program-failed", "timeout", "limit-exceeded", "cancelled"];

/** Where hooks run: in the process that an agent started for one event, or in a `Runtime`. */
export interface Host {
  /** Absent for a call that Plugseal makes itself. */
  agent?: AgentId;
  project: Workspace;
  /** Aborts when the caller no longer wants the call. */
  signal?: AbortSignal;
  programs(): Promise<Programs>;
}

export interface Turn {
  host: Host;
  event: HookEvent;
  /** What is left of the time that all hooks of the event share. */
  limitMs: number;
}

type HookOfKind = { [Each in AnyHook as Each["kind"]]: Approved<Hook<Each>> };
type Kind = keyof HookOfKind;

export function notActive({ code, message, hint }: Refusal): Refusal {
  return new Refusal(code, `Plugin is not active: ${message}`, hint);
}

async function runCommand(hook: HookOfKind["hook"], turn: Turn): Promise<Verdict> {
  const { sealed, contribution } = hook;
  const { host, event } = turn;
  // Claude Code would run it only for the calls that fit, and no one else can tell which those are.
  const needsAgent = contribution.if !== undefined && host.agent && runsPlugins(host.agent);
  if (!runsCommand(contribution) || needsAgent) {
    return {};
  }
  const boundary = `hook:${contribution.name}`;
  const approval = sealed.record.boundaries.find(({ id }) => id === boundary);
  const access = approval?.access?.confined ? approval.access : undefined;
  const folder = textIn(event, "cwd");
  const launch = await commandOf(sealed, contribution, host.project, folder, access !== undefined);
  const confined =
    access &&
    (await import("./confined/dispatched.ts")).dispatchedRun(
      launch,
      sealed,
      { boundary, access, isGuard: isGuard(triggerOf(contribution)) },
      turn,
    );
  const command = confined?.command ?? launch;
  if (runsInBackground(contribution)) {
    runInBackground(command, event.text);
    return {};
  }
  const limitMs = Math.min(secondsOf(contribution) * 1000, turn.limitMs);
  const heard = await runToEnd(command, event.text, limitMs, { leavesHelpers: true });
  const said = confined?.finish(heard) ?? heard;
  const ended = optionsOf(sealed.content).some(({ sensitive }) => sensitive)
    ? (await import("./redact.ts")).withoutSecrets(said, sealed, launch.env)
    : said;
  return host.agent !== undefined && approval?.hook?.agentRules
    ? verdictIn(host.agent, event.name, ended)
    : verdictOf(event.name, ended);
}

async function runProgram(hook: HookOfKind["program-hook"], turn: Turn): Promise<Verdict> {
  const { host, event, limitMs } = turn;
  const { point, handler } = hook.contribution;
  const input = payloadOf(point, event);
  const context = {
    session_id: textIn(event, "session_id") ?? null,
    model: textIn(event, "model") ?? null,
    agent: host.agent ?? null,
  };
  const timeUp = AbortSignal.timeout(Math.ceil(limitMs));
  const signal = host.signal ? AbortSignal.any([timeUp, host.signal]) : timeUp;
  const programs = await host.programs();
  const result = await programs
    .call(hook.sealed, { method: "hook", handler, input }, { signal, context })
    .catch((error: unknown) => {
      if (timeUp.aborted) {
        throw outOfTime("It was ended when the time for all hooks was up.");
      }
      const couldNotStart = error instanceof Refusal && !FAILED_CALL.includes(error.code);
      throw couldNotStart ? notActive(error) : error;
    });
  return programVerdict(point, input, result);
}

async function runTool(hook: HookOfKind["tool-hook"], turn: Turn): Promise<Verdict> {
  return (await import("./tool-hooks/run.ts")).runToolHook(hook, turn);
}

const RUNNERS: { [Each in Kind]: (hook: HookOfKind[Each], turn: Turn) => Promise<Verdict> } = {
  hook: runCommand,
  "program-hook": runProgram,
  "tool-hook": runTool,
};

function runAs<Each extends Kind>(
  kind: Each,
  hook: HookOfKind[Each],
  turn: Turn,
): Promise<Verdict> {
  return RUNNERS[kind](hook, turn);
}

/** Throws when the hook gives no answer that counts. */
export function runHook(hook: Approved<Hook>, turn: Turn): Promise<Verdict> {
  return runAs(hook.contribution.kind, hook as HookOfKind[Kind], turn);
}
