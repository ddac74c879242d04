import { commandLine } from "../../../shared/command-line.ts";
import type { Failure } from "../../../shared/failure.ts";
import { type GlobalOptions, workspaceFlags } from "../invocation.ts";

/** A command in backticks, or after a colon at the end of a line. */
const COMMAND = /(?<=`|: )plugseal ([a-z]+)[^`\n]*/g;
const NAMES_WORKSPACE = / (-C|--global)( |$)/;
const NEED_NO_WORKSPACE = ["browse", "build", "keygen", "scan", "search", "sign", "validate"];

let flags: string[] = [];

export function aimAdviceAt(options: GlobalOptions): void {
  flags = workspaceFlags(options);
}

function aimed(command: string, name: string): string {
  if (NEED_NO_WORKSPACE.includes(name) || NAMES_WORKSPACE.test(command)) {
    return command;
  }
  return commandLine(["plugseal", ...flags]) + command.slice("plugseal".length);
}

/**
 * A hint as the terminal needs it. Each command gets the user's `-C` or `--global`, so that pasting
 * it acts on the same workspace. Never give it a package's text, which has to be shown as it is.
 */
export function advice(hint: string): string {
  // Lines after the first are something to copy, such as a rule.
  const [first = "", ...toCopy] = hint.split("\n");
  const withFlag = first.replace("a GitHub token", "a GitHub token (--github-token-env <name>)");
  return [withFlag.replace(COMMAND, aimed), ...toCopy].join("\n");
}

export function withAdvice(failure: Failure): Failure {
  return { ...failure, hint: advice(failure.hint) };
}
