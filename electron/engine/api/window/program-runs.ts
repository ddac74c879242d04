import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { AuditedTools, ProgramRun, RunEnding } from "../../../../shared/ipc-results.ts";
import type { ModuleReport } from "../../../../shared/modules.ts";
import type { CallQuestion } from "../../../../shared/runtime.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Ask, Call } from "../../runtime/gate.ts";
import type { Runtime, RuntimeOptions } from "../../runtime/runtime.ts";
import { parseToolInput } from "../../runtime/tool-input.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import type { Confirm } from "../question.ts";
import { replyOf } from "./tool-reply.ts";

type RunRequest = CallInput<"runProgram">;

const KEPT_LOG_LINES = 500;

async function answer(
  runtime: Runtime,
  { ref, invocation }: RunRequest,
  ask: Ask,
  signal: AbortSignal,
): Promise<RunEnding> {
  function perform<Result>(prepare: () => Promise<Call<Result>>): Promise<Result> {
    return runtime.perform(prepare, ask, signal);
  }

  if ("command" in invocation) {
    const { command, words } = invocation;
    const result = await perform(() => runtime.prepare.programCommand(ref, command, words));
    return { type: "answered", result };
  }
  const { findProgramTool, findTool } = await import("../../runtime/find-tool.ts");
  const { tool } = invocation;
  const input = parseToolInput(invocation.input);
  const sealed = await journalRefusals(runtime.caller, "call", () => runtime.served.require(ref));
  if (findProgramTool(sealed, tool) !== undefined) {
    const result = await perform(() => runtime.prepare.programTool(ref, tool, input));
    return { type: "answered", result };
  }
  const { text, isError } = replyOf(await perform(() => findTool(runtime, sealed, tool, input)));
  return { type: isError ? "faulted" : "answered", result: { data: text, notifications: [] } };
}

/** Loaded on first use, so that the window opens sooner. */
async function startRuntime(workspace: Workspace, options?: RuntimeOptions): Promise<Runtime> {
  const loaded = await import("../../runtime/runtime.ts");
  return new loaded.Runtime(workspace, options);
}

function endingOf(error: unknown, signal: AbortSignal): RunEnding {
  if (signal.aborted) {
    return { type: "stopped" };
  }
  const failure = expectedFailure(error);
  return failure.code === "declined" ? { type: "declined" } : { type: "failed", error: failure };
}

/** A plugin's Run tab. As with `plugseal run`, each run starts the program afresh and ends it. */
export class ProgramRuns {
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;
  readonly #running = new Map<AbortController, string>();

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  run(request: RunRequest): Promise<ProgramRun> {
    return this.#stoppable(request.ref, (signal) => this.#perform(request, signal));
  }

  async audit(ref: ExtensionRef): Promise<AuditedTools> {
    const { inspectNamed } = await import("../../runtime/local-tools/find.ts");
    const { inputSchemaOf } = await import("../../runtime/local-tools/arguments.ts");
    const { tools, hooks } = await inspectNamed(this.#workspace, refKey(ref));
    return {
      tools: tools.map((each) => ({ ...each, inputSchema: inputSchemaOf(each.tool) })),
      hooks,
    };
  }

  loadModule(ref: ExtensionRef): Promise<ModuleReport> {
    return this.#stoppable(ref, async (signal) => {
      const runtime = await startRuntime(this.#workspace);
      try {
        return await runtime.moduleReport(ref, signal);
      } finally {
        await runtime.close();
      }
    });
  }

  stop(ref: ExtensionRef): null {
    for (const [controller, key] of this.#running) {
      if (key === refKey(ref)) {
        controller.abort();
      }
    }
    return null;
  }

  stopAll(): void {
    for (const controller of this.#running.keys()) {
      controller.abort();
    }
  }

  async #stoppable<Value>(
    ref: ExtensionRef,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const controller = new AbortController();
    this.#running.set(controller, refKey(ref));
    try {
      return await work(controller.signal);
    } finally {
      this.#running.delete(controller);
    }
  }

  async #perform(request: RunRequest, signal: AbortSignal): Promise<ProgramRun> {
    const log: string[] = [];
    const keep = (source: string, line: string): void => {
      log.push(`[${source}] ${line}`);
      log.splice(0, log.length - KEPT_LOG_LINES);
    };
    const ask = async (question: CallQuestion): Promise<boolean> =>
      (await this.#confirm({ action: "run-call", ...question })) && !signal.aborted;

    const runtime = await startRuntime(this.#workspace, { onLog: keep });
    try {
      return { ending: await answer(runtime, request, ask, signal), log };
    } catch (error) {
      return { ending: endingOf(error, signal), log };
    } finally {
      await runtime.close();
    }
  }
}
