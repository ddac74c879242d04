import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import { outputText } from "../../../../shared/program.ts";
import { DEADLINE_SECONDS } from "../../agents/events.ts";
import { GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { ledgerPath } from "../../state/ledger.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { type HookApproval, servedHookApprovals } from "../../trust/hook-approvals.ts";
import { isCommand } from "../../trust/hook-terms.ts";
import type { Call, ToolUse } from "../gate.ts";
import type { Programs } from "../programs/programs.ts";
import type { Served } from "../served.ts";
import { type Outcome, openAfresh, runHooks } from "./dispatch.ts";
import { fieldsOf, type HookEvent } from "./event.ts";
import { hasOwnCopy, type Selected, selectFrom } from "./select.ts";

type Fields = HookEvent["fields"];

interface Surroundings {
  caller: Workspace;
  served: Served;
  programs: Programs;
  /** What `session_start` is told of who started the session. */
  source: "gateway" | "plugin.run";
  /** For the user: notifications, and the failure of a hook that blocks nothing. */
  tell(message: string): void;
}

export interface Circumstances {
  signal?: AbortSignal;
  /** The name that a client used, where the gateway had to shorten or respell the tool's. */
  calledAs?: string;
}

/** One call, on its way through the hooks. */
interface Passage extends Circumstances {
  ids: HookEvent["ids"];
  /** What hooks have for the model, which gets it with the result. */
  context: string[];
}

const CALL_HINT = "A plugin's hook stopped this call. Do not try it another way.";
const SESSION_HINT = "A plugin's hook refused this session, so nothing was called.";

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

/**
 * The approvals of all hooks but commands, for a process that asks at every call. A ledger is read
 * again only when its file has changed, and until then the very same array comes back.
 */
function liveApprovals(caller: Workspace): () => HookApproval[] {
  const paths = servedIn(caller).map(ledgerPath);
  let known: { stamp: string; approvals: HookApproval[] } | undefined;
  return () => {
    const stamp = paths.map(stampOf).join();
    if (known?.stamp !== stamp) {
      const all = servedHookApprovals(caller);
      known = { stamp, approvals: all.filter((hook) => !isCommand(hook)) };
    }
    return known.approvals;
  };
}

/** Plugseal's own events take the shape of an agent's, so that one dispatcher serves both. */
function toolEvent<Result>(
  name: string,
  tool: ToolUse<Result>,
  { calledAs = tool.name, ids }: Passage,
  more: Fields = {},
): HookEvent {
  const fields = { tool_name: tool.name, tool_input: tool.input, ...more };
  // A pattern that fits the agent's name for this call must fit here, since it is left to us.
  const otherNames = [
    ...tool.otherNames,
    ...[calledAs, tool.name].map((each) => GATEWAY_PREFIX + each),
  ];
  return { name, fields, text: "", otherNames, ids };
}

function contextOf({ verdicts }: Outcome): string[] {
  return verdicts.flatMap(({ context }) => context || []);
}

function withContext(error: unknown, context: string[]): unknown {
  if (!(error instanceof Refusal) || context.length === 0) {
    return error;
  }
  const hint = [hintText(error.hint), ...context].join("\n");
  return Refusal.from({ ...error.toFailure(), hint }).about(error.subject);
}

function sessionEvent(name: string, session: Fields): HookEvent {
  return { name, fields: {}, text: "", session };
}

/** Fires hooks for what Plugseal does itself: the calls of the gateway, `run` and the app. */
export class OwnHooks {
  readonly #surroundings: Surroundings;
  readonly #approvals: () => HookApproval[];
  readonly #sessionId: string = randomUUID();
  /** From the first call on. Resolves when no hook has refused it. */
  #session: Promise<unknown> | undefined;
  #lastCallSucceeded = false;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#approvals = liveApprovals(surroundings.caller);
  }

  /** Hooks come before `decide`, so that permission is decided on the input that they leave. */
  async around<Result>(
    call: Call<Result>,
    decide: (call: Call<Result>) => Promise<Call<Result>>,
    circumstances: Circumstances,
  ): Promise<Result> {
    this.#lastCallSucceeded = false;
    await this.#requireSession(circumstances.signal);
    const ids = { session_id: this.#sessionId, tool_use_id: randomUUID() };
    const passage: Passage = { ...circumstances, ids, context: [] };
    const permitted = await decide(await this.#before(call, passage));
    return this.#run(permitted, passage);
  }

  /** A session that never started, or was refused, has no end. */
  async endSession(): Promise<void> {
    await Promise.allSettled([this.#session]);
    if (this.#session !== undefined) {
      this.#session = undefined;
      await this.#observe(sessionEvent("SessionEnd", { success: this.#lastCallSucceeded }));
    }
  }

  /** One that was refused is tried again at the next call. */
  #requireSession(signal: AbortSignal | undefined): Promise<unknown> {
    const event = sessionEvent("SessionStart", { source: this.#surroundings.source });
    this.#session ??= this.#fire(event, signal, SESSION_HINT).catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
    return this.#session;
  }

  /** The call as the hooks leave it. One with other input is prepared, and so validated, anew. */
  async #before<Result>(call: Call<Result>, passage: Passage): Promise<Call<Result>> {
    const { tool, isScreened } = call;
    if (tool === undefined || isScreened) {
      return call;
    }
    const approvals = this.#approvals();
    const event = toolEvent("PreToolUse", tool, passage);
    const outcome = await this.#fire(event, passage.signal, CALL_HINT, approvals);
    passage.context.push(...contextOf(outcome));
    const final = outcome.event;
    const left = final === event ? call : await tool.withInput(fieldsOf(final.fields.tool_input));
    return this.#screened(left, approvals);
  }

  /** A call that is prepared again after a question does not meet the same hooks twice. */
  #screened<Result>(call: Call<Result>, approvals: HookApproval[]): Call<Result> {
    const again = async (): Promise<Call<Result>> => {
      const fresh = await call.again();
      if (!isDeepStrictEqual(approvals, this.#approvals())) {
        const message = "The approved hooks changed while the user was being asked.";
        throw new Refusal("source-changed", message, "Make the call again.");
      }
      return this.#screened(fresh, approvals);
    };
    return { ...call, isScreened: true, again };
  }

  /** Runs a call, and tells the hooks how it went. They cannot turn a failure into a success. */
  async #run<Result>({ tool, run }: Call<Result>, passage: Passage): Promise<Result> {
    const { signal, context } = passage;
    /** Resolves to the output that a hook wants in place of the tool's. */
    const report = async (name: string, more: Fields): Promise<string | undefined> => {
      if (tool === undefined || signal?.aborted) {
        return undefined;
      }
      const event = toolEvent(name, tool, passage, more);
      const outcome = await this.#observe(event, signal);
      context.push(...contextOf(outcome));
      const data = outcome.event.fields.tool_response;
      return outcome.event === event ? undefined : outputText({ data, notifications: [] });
    };
    const result = await run(signal).catch(async (error: unknown) => {
      await report("PostToolUseFailure", { error: toFailure(error).message });
      throw withContext(error, context);
    });
    const { success, output } = tool?.outcomeOf(result) ?? { success: true };
    this.#lastCallSucceeded = success;
    const replacement = await (success
      ? report("PostToolUse", { tool_response: output })
      : report("PostToolUseFailure", { error: output }));
    const isAmended = tool !== undefined && (replacement !== undefined || context.length > 0);
    return isAmended ? tool.amend(result, { output: replacement, context }) : result;
  }

  #observe(event: HookEvent, signal?: AbortSignal): Promise<Outcome> {
    return this.#fire(event, signal).catch((error: unknown) => {
      this.#surroundings.tell(toFailure(error).message);
      return { event, verdicts: [] };
    });
  }

  /** With a hint to go with it, a denial is thrown. */
  async #fire(
    event: HookEvent,
    signal?: AbortSignal,
    denialHint?: string,
    approvals: HookApproval[] = this.#approvals(),
  ): Promise<Outcome> {
    const { caller, programs, tell } = this.#surroundings;
    const all = selectFrom(approvals, event);
    if (all.length === 0) {
      return { event, verdicts: [] };
    }
    const selected = all.filter((hook) => !hook.workspace.personal || !hasOwnCopy(all, hook));
    const outcome = await runHooks(event, selected, {
      project: caller,
      signal,
      canDeny: denialHint !== undefined,
      deadline: performance.now() + DEADLINE_SECONDS * 1000,
      open: (hook) => this.#open(hook),
      programs: async () => programs,
    });
    for (const { message } of outcome.verdicts) {
      if (message !== undefined) {
        tell(message);
      }
    }
    if (outcome.stopped !== undefined) {
      const denial = outcome.verdicts.at(-1)?.denial ?? "";
      throw new Refusal("denied", denial, denialHint ?? "").about(outcome.stopped.refusal.subject);
    }
    return outcome;
  }

  /** What is served under its id may be the project's, while the hook is Personal's. */
  async #open(hook: Selected): Promise<Approved<Sealed>> {
    const sealed = await this.#surroundings.served.require(hook.record);
    return sealed.workspace.root === hook.workspace.root ? sealed : openAfresh(hook);
  }
}
