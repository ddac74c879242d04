import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { RunEnding } from "../../../shared/ipc-results.ts";
import type { CallQuestion } from "../../../shared/runtime.ts";
import { textLabel, withheldInWords } from "../../../shared/server-list.ts";
import { refKey } from "../../../shared/workspace.ts";
import { clearCredential, enterCredential, listCredentials } from "../../engine/api/credentials.ts";
import { expectedFailure } from "../../engine/api/failures.ts";
import type { RunResult } from "../../engine/api/run.ts";
import type { ServerTests } from "../../engine/api/server-tests.ts";
import { replyOf } from "../../engine/api/tool-reply.ts";
import { requireYes, told, unlessCancelled } from "../session/ask-approval.ts";
import type { WorkspaceSession } from "../session/workspace-session.ts";
import type { Handlers } from "./handlers.ts";

const KEPT_LOG_LINES = 500;

function endingOf(error: unknown, signal: AbortSignal): RunEnding {
  if (signal.aborted) {
    return { type: "stopped" };
  }
  const failure = expectedFailure(error);
  return failure.code === "declined" ? { type: "declined" } : { type: "failed", error: failure };
}

async function stoppable<Value>(
  { runs }: WorkspaceSession,
  ref: ExtensionRef,
  work: (signal: AbortSignal, running: typeof import("../../engine/api/run.ts")) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  runs.set(controller, refKey(ref));
  try {
    return await work(controller.signal, await import("../../engine/api/run.ts"));
  } finally {
    runs.delete(controller);
  }
}

function answered(run: RunResult): RunEnding {
  if (run.type === "program") {
    return { type: "answered", result: run.result };
  }
  const { text, isError } =
    run.type === "reply" ? replyOf(run.result) : { text: run.prompt, isError: false };
  return { type: isError ? "faulted" : "answered", result: { data: text, notifications: [] } };
}

/** The runtime and the MCP client are loaded on first use. */
function testsOf(here: WorkspaceSession): Promise<ServerTests> {
  here.serverTests ??= import("../../engine/api/server-tests.ts").then(
    (loaded) => new loaded.ServerTests(here.workspace, here.host),
  );
  return here.serverTests;
}

/** A plugin's Run and Servers tabs. */
export const runCalls = {
  runProgram: (here, { ref, invocation }) =>
    stoppable(here, ref, async (signal, { runOnce }) => {
      const log: string[] = [];
      const onLog = (source: string, line: string): void => {
        log.push(`[${source}] ${line}`);
        log.splice(0, log.length - KEPT_LOG_LINES);
      };
      const ask = async (question: CallQuestion): Promise<boolean> =>
        (await here.host.confirm({ action: "run-call", ...question })) && !signal.aborted;
      const options = { ask, signal, onLog, logsServers: true };
      const run = runOnce(here.workspace, refKey(ref), invocation, options);
      return { ending: await run.then(answered, (error) => endingOf(error, signal)), log };
    }),
  loadModule: (here, ref) =>
    stoppable(here, ref, (signal, { withRuntime }) =>
      withRuntime(here.workspace, {}, (runtime) => runtime.moduleReport(ref, signal)),
    ),
  stopProgram({ runs }, ref) {
    for (const [controller, key] of runs) {
      if (key === refKey(ref)) {
        controller.abort();
      }
    }
  },
  auditTools: async ({ workspace }, ref) =>
    (await import("../../engine/api/local-tools.ts")).auditedTools(workspace, refKey(ref)),

  listCredentials: ({ workspace }, ref) => listCredentials(workspace, refKey(ref)),
  // A running server still holds the value that it started with, so both of these stop it.
  async setCredential(here, { ref, server, field, value }) {
    await enterCredential(here.workspace, { name: refKey(ref), server, field }, async () => value);
    await (await here.serverTests)?.stop({ ref, server });
  },
  async clearCredential(here, { ref, server, field }) {
    await clearCredential(here.workspace, refKey(ref), server, field);
    await (await here.serverTests)?.stop({ ref, server });
  },
  getServerTest: async ({ serverTests }, target) =>
    (await serverTests)?.read(target) ?? { log: [] },
  startServer: async (here, target) => (await testsOf(here)).start(target),
  stopServer: async (here, target) => (await testsOf(here)).stop(target),
  async approveTools(here, { ref, server, hash, asks }) {
    const approving = (await testsOf(here)).approveTools(
      here.context(),
      { ref, server, asks },
      async (list) => {
        if (list.hash !== hash) {
          const message = `The tools of ${server} changed while you were reading them.`;
          throw new Refusal("boundary-mismatch", message, "Read them again.");
        }
        const tools = [
          ...list.withheld.map(({ tool, change }) => ({ name: tool.name, change })),
          ...list.withheldTexts.map(({ text, change }) => ({ name: textLabel(text), change })),
        ];
        const terms = { tools, amount: withheldInWords(list), asks: asks ?? list.asks, hash };
        await requireYes(here.host, { action: "approve-tools", id: ref.id, server, ...terms });
      },
    );
    return told("approved", approving);
  },
  async callTool(here, input) {
    const ask = (question: CallQuestion): Promise<boolean> =>
      here.host.confirm({ action: "test-call", ...question });
    return unlessCancelled((await testsOf(here)).call(input, ask));
  },
} satisfies Partial<Handlers>;
