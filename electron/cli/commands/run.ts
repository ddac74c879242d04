import type { CallToolResult } from "@modelcontextprotocol/client";
import { questionLines } from "../../../shared/call-question.ts";
import { notificationText, outputText, type ProgramResult } from "../../../shared/program.ts";
import type { CallQuestion } from "../../../shared/runtime.ts";
import { toFailure } from "../../engine/api/failures.ts";
import { runOnce } from "../../engine/api/run.ts";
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

function askHere(question: CallQuestion): Promise<boolean> {
  print(questionLines(question));
  return ask("Allow it?");
}

function tell(message: string): void {
  print(textLines(message), process.stderr);
}

/** `run` is how an author tries a program, so its log is shown. */
function showLog(source: string, line: string): void {
  tell(`[${source}] ${line}`);
}

async function runEither(name: string, words: string[], options: RunOptions): Promise<Report> {
  if ((options.tool === undefined) === (words.length === 0)) {
    const hint = `\`${suggestion(options, "show", name)}\` lists its commands and tools.`;
    throw usage("Give either a command or --tool.", hint);
  }
  if (options.tool === undefined && options.input !== undefined) {
    throw usage("--input goes with --tool.", "A command takes its words as arguments.");
  }
  const { tool, input = "{}" } = options;
  const [command = "", ...rest] = words;
  const invocation = tool === undefined ? { command, words: rest } : { tool, input };
  const run = await runOnce(workspaceOf(options), name, invocation, {
    flags: options,
    ask: canAsk(options) ? askHere : undefined,
    onNotice: tell,
    onLog: showLog,
    badInput: "usage",
  });
  if (run.type === "prompt") {
    return {
      json: { success: true, result: { prompt: run.prompt } },
      lines: () => textLines(run.prompt),
    };
  }
  return run.type === "program" ? programReport(run.result, options) : resultReport(run.result);
}

export async function run(name: string, words: string[], options: RunOptions): Promise<Report> {
  try {
    return await runEither(name, words, options);
  } catch (error) {
    return failed(toFailure(error), { success: false });
  }
}
