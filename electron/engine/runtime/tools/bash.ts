import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../../shared/failure.ts";
import { errnoOf } from "../../base/files/system-error.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import { type Started, startProcess } from "../../base/process/tree.ts";
import { Shell } from "../confinement/shell.ts";
import { runsApprovingCommand } from "./approving-commands.ts";
import { CommandOutput } from "./command-output.ts";
import { DEFAULT_COMMAND_SECONDS } from "./limits.ts";
import { counted, withNotes } from "./output.ts";
import { schema } from "./schemas/bash-schema.ts";
import validate from "./schemas/bash-schema.ts?validator";
import type { Tool } from "./tool.ts";

const FLOOD_CHARACTERS = 50_000_000;
/** A daemon that has left the process group may hold the pipes open for ever. */
const DRAIN_MS = 500;

interface ShellOutput {
  characters: number;
  add(chunk: string, stream: "stdout" | "stderr"): void;
}

interface ShellSettings {
  shell: Shell;
  cwd: string;
  seconds: number;
  signal: AbortSignal | undefined;
}

function notStarted(error: Error): Refusal {
  const hint = "Check that bash is on the PATH. On Windows it comes with Git.";
  return new Refusal("tool-failed", `The shell did not start (${errnoOf(error)}).`, hint);
}

function start(command: string, { shell, cwd }: ShellSettings): Started {
  // Node's pipes are sockets, on which bash would read ~/.bashrc and whatever that exports.
  const args = ["--norc", "-c", "--", command];
  try {
    const ready = shell.commandFor({ command: "bash", args, cwd, env: minimalEnvironment() });
    return startProcess(ready.command, ready.args, ready);
  } catch (error) {
    throw error instanceof Refusal ? error : notStarted(error as Error);
  }
}

/** Waits for the first reason to stop. Undefined is success. */
function ending(
  child: ChildProcessWithoutNullStreams,
  output: ShellOutput,
  seconds: number,
  signal: AbortSignal | undefined,
): Promise<Refusal | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      const message = `The command was ended after ${counted(seconds, "second")}.`;
      end(new Refusal("timeout", message, 'Raise "timeoutSeconds", or do less in one command.'));
    }, seconds * 1000);

    function end(refusal: Refusal | undefined): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      resolve(refusal);
    }

    function cancel(): void {
      end(new Refusal("cancelled", "The command was cancelled.", "Run it again if it is needed."));
    }

    function take(chunk: string, stream: "stdout" | "stderr"): void {
      output.add(chunk, stream);
      if (output.characters > FLOOD_CHARACTERS) {
        const message = `The command was ended after printing ${FLOOD_CHARACTERS} characters.`;
        end(new Refusal("limit-exceeded", message, "Make it print less."));
      }
    }

    signal?.addEventListener("abort", cancel);
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => take(chunk, "stdout"));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => take(chunk, "stderr"));
    child.on("error", (error) => {
      end(notStarted(error));
    });
    child.on("exit", (code, killedBy) => {
      const how = code === null ? `was ended by ${killedBy}` : `exited with code ${code}`;
      const hint = "Correct the command, or what it reports.";
      end(code === 0 ? undefined : new Refusal("tool-failed", `The command ${how}.`, hint));
    });
  });
}

export async function runShell(
  command: string,
  settings: ShellSettings,
  output: ShellOutput,
): Promise<{ refusal: Refusal | undefined; exitCode: number | null }> {
  const { child, stop } = start(command, settings);
  const closed = new Promise((resolve) => child.once("close", resolve));
  child.stdin.end();

  const refusal = await ending(child, output, settings.seconds, settings.signal);
  await stop();
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  return { refusal, exitCode: child.exitCode };
}

async function runCommand(command: string, settings: ShellSettings): Promise<string> {
  const output = new CommandOutput();
  const { refusal } = await runShell(command, settings, output);
  const text = output.text();
  if (refusal !== undefined) {
    const cause = refusal.code === "tool-failed" ? settings.shell.hintFor(text) : undefined;
    throw new Refusal(refusal.code, `${refusal.message}\n${text}`.trimEnd(), cause ?? refusal.hint);
  }
  return text || withNotes("", ["No output."]);
}

export const bash: Tool<typeof schema> = {
  description:
    "Run a bash command in the workspace, with no input. Background jobs are ended with it.",
  schema,
  validate,
  readOnly: false,
  prepare({ command, timeoutSeconds = DEFAULT_COMMAND_SECONDS }, caller, policy) {
    if (runsApprovingCommand(command)) {
      throw new Refusal(
        "denied",
        "The shell tool runs only Plugseal's read-only commands, such as list, review and verify.",
        "Ask the user to run this in their own terminal, or to use the app.",
      );
    }
    const shell = new Shell(caller, policy);
    const settings = { shell, cwd: caller.root, seconds: timeoutSeconds };
    return {
      operation: { type: "bash", command },
      warnings: shell.warnings(),
      run: (signal) => runCommand(command, { ...settings, signal }),
    };
  },
};
