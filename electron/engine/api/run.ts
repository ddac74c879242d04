import { seeContents } from "../../../shared/common-hints.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Ask } from "../runtime/gate.ts";
import { askApp } from "../runtime/gateway/dialog-socket.ts";
import { promptsOf, promptText } from "../runtime/gateway/prompts.ts";
import { commandNamed } from "../runtime/programs/callables.ts";
import { programCommandCall } from "../runtime/providers/program.ts";
import { resolveTool, runTool, type ToolAnswer } from "../runtime/providers/providers.ts";
import { Runtime, type RuntimeOptions } from "../runtime/runtime.ts";
import { Served } from "../runtime/served.ts";
import { parseToolInput } from "../runtime/tool-input.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import type { Approved, Sealed } from "../trust/approved.ts";

export type { Ask };

/** `input` is JSON. */
export type Invocation = { command: string; words: string[] } | { tool: string; input: string };

export type RunResult =
  | ToolAnswer
  /** Plugseal has no model, so running a command that is a prompt gives its text. */
  | { type: "prompt"; prompt: string };

export interface RunOptions extends Pick<RuntimeOptions, "flags" | "onLog" | "onNotice"> {
  /** Without it, the app is asked if it is open. */
  ask?: Ask;
  signal?: AbortSignal;
  /** `onLog` also gets what MCP servers log, and not only a plugin's own program. */
  logsServers?: boolean;
  /** The code under which input that is not JSON is refused. */
  badInput?: "usage";
}

/** Whatever was started ends with the work. */
export async function withRuntime<Value>(
  workspace: Workspace,
  options: RuntimeOptions,
  work: (runtime: Runtime) => Promise<Value>,
): Promise<Value> {
  const runtime = new Runtime(workspace, options);
  try {
    return await work(runtime);
  } finally {
    await runtime.close();
  }
}

function promptOf(sealed: Approved<Sealed>, command: string, words: string[]): string {
  const offered = promptsOf(sealed).find(({ contribution }) => contribution.name === command);
  if (offered === undefined) {
    throw new Refusal(
      "not-found",
      `${sealed.id} has no approved command or agent named ${command}.`,
      seeContents(sealed),
    );
  }
  return promptText(offered, words.join(" "));
}

/** One call of a plugin's command or tool. Its program starts afresh, and is ended afterwards. */
export async function runOnce(
  workspace: Workspace,
  name: string,
  invocation: Invocation,
  options: RunOptions,
): Promise<RunResult> {
  const { ask = (question) => askApp(workspace.home, question), signal } = options;
  const input = "tool" in invocation ? parseToolInput(invocation.input, options.badInput) : {};
  const sealed = await journalRefusals(workspace, "call", () => new Served(workspace).named(name));
  if ("tool" in invocation) {
    const { tool } = invocation;
    const logs = options.logsServers || resolveTool(sealed, tool).isOwnCode;
    return withRuntime(
      workspace,
      {
        ...options,
        abilities: { roots: false, elicitation: false },
        onLog: logs ? options.onLog : undefined,
      },
      (runtime) => runTool(runtime, { sealed, tool, input }, ask, signal),
    );
  }
  const { command, words } = invocation;
  if (commandNamed(sealed.content.extension, command) === undefined) {
    return { type: "prompt", prompt: promptOf(sealed, command, words) };
  }
  const result = await withRuntime(workspace, options, (runtime) =>
    runtime.perform(() => programCommandCall(sealed, command)(runtime, words), ask, signal),
  );
  return { type: "program", result };
}
