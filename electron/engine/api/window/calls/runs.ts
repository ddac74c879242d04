import type { ExtensionRef } from "../../../../../shared/extension.ts";
import type { RunEnding } from "../../../../../shared/ipc-results.ts";
import type { CallQuestion } from "../../../../../shared/runtime.ts";
import { refKey } from "../../../../../shared/workspace.ts";
import { expectedFailure } from "../../../base/files/system-error.ts";
import { clearCredential, enterCredential, listCredentials } from "../../credentials.ts";
import type { RunResult } from "../../run.ts";
import type { ServerTests } from "../server-tests.ts";
import { replyOf } from "../tool-reply.ts";
import type { WorkspaceSession } from "../workspace-session.ts";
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
  work: (signal: AbortSignal, running: typeof import("../../run.ts")) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  runs.set(controller, refKey(ref));
  try {
    return await work(controller.signal, await import("../../run.ts"));
  } finally {
    runs.delete(controller);
  }
}

function answered(run: RunResult): RunEnding {
  if (run.type === "program") {
    return { type: "answered", result: run.result };
  }
  const { text, isError } =
    run.type === "tool" ? replyOf(run.result) : { text: run.prompt, isError: false };
  return { type: isError ? "faulted" : "answered", result: { data: text, notifications: [] } };
}

/** The runtime and the MCP client are loaded on first use. */
function testsOf(here: WorkspaceSession): Promise<ServerTests> {
  here.serverTests ??= import("../server-tests.ts").then((loaded) => new loaded.ServerTests(here));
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
  async auditTools({ workspace }, ref) {
    const { surveyTools } = await import("../../local-tools.ts");
    const { inputSchemaOf } = await import("../../../runtime/local-tools/arguments.ts");
    const { tools, hooks } = await surveyTools(workspace, refKey(ref));
    return {
      tools: tools.map((each) => ({ ...each, inputSchema: inputSchemaOf(each.tool) })),
      hooks,
    };
  },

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
  approveTools: async (here, input) => (await testsOf(here)).approveTools(input),
  callTool: async (here, input) => (await testsOf(here)).call(input),
} satisfies Partial<Handlers>;
