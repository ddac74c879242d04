import type { CallToolResult } from "@modelcontextprotocol/client";
import { questionLines } from "../../../shared/call-question.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { ProgramResult } from "../../../shared/program.ts";
import { refKey } from "../../../shared/workspace.ts";
import { toFailure } from "../../engine/base/files/system-error.ts";
import { findProgramTool, findTool } from "../../engine/runtime/find-tool.ts";
import type { Ask, Call } from "../../engine/runtime/gate.ts";
import { askApp } from "../../engine/runtime/gateway/dialog-socket.ts";
import { promptsOf, promptText } from "../../engine/runtime/gateway/prompts.ts";
import { moduleOf } from "../../engine/runtime/modules/plan.ts";
import { commandNamed } from "../../engine/runtime/programs/callables.ts";
import { notificationText, outputText } from "../../engine/runtime/programs/output.ts";
import { Runtime, type RuntimeOptions } from "../../engine/runtime/runtime.ts";
import { Served } from "../../engine/runtime/served.ts";
import { parseToolInput } from "../../engine/runtime/tool-input.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import type { Approved, Sealed } from "../../engine/trust/approved.ts";
import { ask, canAsk } from "../ask.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { type Line, print } from "../output/terminal.ts";
import { failed, type Report } from "../report.ts";

export interface RunOptions extends GlobalOptions {
  askForApproval?: string;
  sandbox?: string;
  tool?: string;
  input?: string;
}

function textLines(text: string): Line[] {
  return text.split(/\r?\n/).map((line) => ({ text: line, verbatim: true }));
}

function resultReport(result: CallToolResult): Report {
  const message = "The tool answered with an error.";
  return {
    json: { success: !result.isError, result },
    error: result.isError ? { code: "tool-failed", message, hint: "Read its answer." } : undefined,
    lines: () =>
      result.content.flatMap((part) =>
        part.type === "text" ? textLines(part.text) : `[${part.type}]`,
      ),
  };
}

function programReport(result: ProgramResult, { json }: RunOptions): Report {
  const { data = null, notifications } = result;
  if (!json) {
    print(notifications.map(notificationText).flatMap(textLines), process.stderr);
  }
  return {
    json: { success: true, result: { data, notifications } },
    lines: () => (result.data === undefined ? [] : textLines(outputText(result))),
  };
}

function askerFor(runtime: Runtime, options: RunOptions): Ask {
  return (question) => {
    if (!canAsk(options)) {
      return askApp(runtime.caller.home, question);
    }
    print(questionLines(question));
    return ask("Allow it?");
  };
}

function tell(message: string): void {
  print(textLines(message), process.stderr);
}

async function perform<Result>(
  prepare: (runtime: Runtime) => Promise<Call<Result>>,
  options: RunOptions,
  onLog?: RuntimeOptions["onLog"],
): Promise<Result> {
  const runtime = new Runtime(workspaceOf(options), { flags: options, onNotice: tell, onLog });
  try {
    return await runtime.perform(() => prepare(runtime), askerFor(runtime, options));
  } finally {
    await runtime.close();
  }
}

/** `run` is how an author tries a program, so its log is shown. */
function showLog(source: string, line: string): void {
  tell(`[${source}] ${line}`);
}

async function runProgram(
  prepare: (runtime: Runtime) => Promise<Call<ProgramResult>>,
  options: RunOptions,
): Promise<Report> {
  return programReport(await perform(prepare, options, showLog), options);
}

function findServed(name: string, options: RunOptions): Promise<Approved<Sealed>> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "call", () => new Served(workspace).named(name));
}

async function runTool(name: string, tool: string, options: RunOptions): Promise<Report> {
  const input = parseToolInput(options.input ?? "{}", "usage");
  const sealed = await findServed(name, options);
  const own = findProgramTool(sealed, tool);
  if (own !== undefined) {
    return runProgram((runtime) => runtime.prepare.programTool(sealed, own, input), options);
  }
  const prepare = (runtime: Runtime): Promise<Call<CallToolResult>> =>
    findTool(runtime, sealed, tool, input);
  return resultReport(await perform(prepare, options, moduleOf(sealed) && showLog));
}

/** Plugseal has no model, so running a command that is a prompt prints it. */
function promptReport(sealed: Approved<Sealed>, command: string, words: string[]): Report {
  const offered = promptsOf(sealed).find(({ contribution }) => contribution.name === command);
  if (offered === undefined) {
    throw new Refusal(
      "not-found",
      `${sealed.id} has no approved command or agent named ${command}.`,
      `\`plugseal show ${refKey(sealed)}\` lists what it has, and what awaits approval.`,
    );
  }
  const prompt = promptText(offered, words.join(" "));
  return { json: { success: true, result: { prompt } }, lines: () => textLines(prompt) };
}

async function runCommand(
  name: string,
  [command = "", ...words]: string[],
  options: RunOptions,
): Promise<Report> {
  const sealed = await findServed(name, options);
  if (commandNamed(sealed.content.extension, command) === undefined) {
    return promptReport(sealed, command, words);
  }
  return runProgram((runtime) => runtime.prepare.programCommand(sealed, command, words), options);
}

function runEither(name: string, words: string[], options: RunOptions): Promise<Report> {
  if ((options.tool === undefined) === (words.length === 0)) {
    const hint = `\`${suggestion(options, "show", name)}\` lists its commands and tools.`;
    throw usage("Give either a command or --tool.", hint);
  }
  if (options.tool === undefined && options.input !== undefined) {
    throw usage("--input goes with --tool.", "A command takes its words as arguments.");
  }
  return options.tool === undefined
    ? runCommand(name, words, options)
    : runTool(name, options.tool, options);
}

export async function run(name: string, words: string[], options: RunOptions): Promise<Report> {
  try {
    return await runEither(name, words, options);
  } catch (error) {
    return failed(toFailure(error), { success: false });
  }
}
