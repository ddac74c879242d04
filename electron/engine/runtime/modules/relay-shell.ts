import { commandLine, quoteWord } from "../../../../shared/command-line.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { Shell } from "../confinement/shell.ts";
import { runShell } from "../tools/bash.ts";
import { builtInTool } from "../tools/built-in.ts";
import { confine } from "../tools/confine.ts";
import { DEFAULT_COMMAND_SECONDS } from "../tools/limits.ts";
import { existing } from "../tools/text-file.ts";
import type { Relayed } from "./relayed.ts";
import type { ShellWish } from "./wire.ts";

const VARIABLE = /^[A-Za-z_]\w*$/;

function exportLine([name, value]: [string, string]): string {
  if (!VARIABLE.test(name)) {
    const hint = "Use letters, digits and underscores.";
    throw new Refusal("invalid-input", `${quoteWord(name)} is not a variable's name.`, hint);
  }
  return `export ${name}=${quoteWord(String(value))}`;
}

async function run(
  command: string,
  cwd: string,
  shell: Shell,
  signal?: AbortSignal,
): Promise<unknown> {
  signal?.throwIfAborted();
  existing(cwd);
  const streams = { stdout: "", stderr: "" };
  const output = {
    characters: 0,
    add(chunk: string, stream: keyof typeof streams): void {
      output.characters += chunk.length;
      streams[stream] += chunk;
    },
  };
  const { refusal, exitCode } = await runShell(
    command,
    { shell, cwd, seconds: DEFAULT_COMMAND_SECONDS, signal },
    output,
  );
  // To a plugin, a status other than 0 is an answer like any other.
  if (refusal !== undefined && (refusal.code !== "tool-failed" || !exitCode || exitCode < 0)) {
    throw refusal;
  }
  return { ...streams, exitCode };
}

/** Variables can change what a command does, so they are part of the text that is decided. */
export function prepareShell(wish: ShellWish, caller: Workspace, policy: Policy): Relayed {
  const text = Array.isArray(wish.command) ? commandLine(wish.command) : wish.command;
  const command = [...Object.entries(wish.env ?? {}).map(exportLine), text].join("\n");
  const cwd = confine(wish.cwd ?? ".", caller, "read").path;
  const shell = new Shell(caller, policy);
  return {
    tool: "bash",
    input: { command },
    operation: builtInTool("bash").prepare({ command }, caller, policy).operation,
    detail: () =>
      [...shell.warnings(), `bash ${JSON.stringify({ command, cwd }, null, 2)}`].join("\n"),
    run: (signal) => run(command, cwd, shell, signal),
  };
}
