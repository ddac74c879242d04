import type { ExtensionRef } from "../../../shared/extension.ts";
import type { CallInput, ProgramRun, RunEnding } from "../../../shared/ipc.ts";
import type { ProgramResult } from "../../../shared/program.ts";
import type { CallQuestion } from "../../../shared/runtime.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../files/system-error.ts";
import type { Call } from "../runtime/gate.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { parseToolInput } from "../runtime/tool-input.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Confirm } from "./question.ts";

type RunRequest = CallInput<"runProgram">;

const KEPT_LOG_LINES = 500;

function prepare(runtime: Runtime, { ref, invocation }: RunRequest): Promise<Call<ProgramResult>> {
  if ("command" in invocation) {
    return runtime.programCommandCall(ref, invocation.command, invocation.words);
  }
  return runtime.programToolCall(ref, invocation.tool, parseToolInput(invocation.input));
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

  async run(request: RunRequest): Promise<ProgramRun> {
    const controller = new AbortController();
    this.#running.set(controller, refKey(request.ref));
    try {
      return await this.#perform(request, controller.signal);
    } finally {
      this.#running.delete(controller);
    }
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

  async #perform(request: RunRequest, signal: AbortSignal): Promise<ProgramRun> {
    const log: string[] = [];
    const keep = (source: string, line: string): void => {
      log.push(`[${source}] ${line}`);
      log.splice(0, log.length - KEPT_LOG_LINES);
    };
    const ask = async (question: CallQuestion): Promise<boolean> =>
      (await this.#confirm({ action: "run-call", ...question })) && !signal.aborted;

    // Loaded on first use, so that the window opens sooner.
    const loaded = await import("../runtime/runtime.ts");
    const runtime = new loaded.Runtime(this.#workspace, { onLog: keep });
    try {
      const result = await runtime.perform(() => prepare(runtime, request), ask, signal);
      return { ending: { type: "answered", result }, log };
    } catch (error) {
      return { ending: endingOf(error, signal), log };
    } finally {
      await runtime.close();
    }
  }
}
