import type { CallToolResult } from "@modelcontextprotocol/client";
import { questionLines } from "../../../shared/call-question.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { askApp } from "../../engine/gateway/dialog-socket.ts";
import { promptsOf, promptText } from "../../engine/gateway/prompts.ts";
import type { ToolInput } from "../../engine/runtime/calls.ts";
import { findTool } from "../../engine/runtime/find-tool.ts";
import type { Ask } from "../../engine/runtime/gate.ts";
import { Runtime } from "../../engine/runtime/runtime.ts";
import { Served } from "../../engine/runtime/served.ts";
import { ask, canAsk } from "../ask.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";

export interface RunOptions extends GlobalOptions {
  askForApproval?: string;
  sandbox?: string;
  tool?: string;
  input?: string;
}

function textLines(text: string): Line[] {
  return text.split(/\r?\n/).map((line) => ({ text: line, verbatim: true }));
}

function parseInput(json: string): ToolInput {
  let input: unknown;
  try {
    input = JSON.parse(json);
  } catch {
    input = undefined;
  }
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw usage("--input is not a JSON object.", `For example: --input '{"path":"README.md"}'`);
  }
  return input as ToolInput;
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

async function runTool(name: string, tool: string, options: RunOptions): Promise<Report> {
  const input = parseInput(options.input ?? "{}");
  const runtime = new Runtime(workspaceOf(options), { flags: options });
  const asker: Ask = (question) => {
    if (!canAsk(options)) {
      return askApp(runtime.caller.home, question);
    }
    print(questionLines(question));
    return ask("Allow it?");
  };
  try {
    return resultReport(await runtime.perform(() => findTool(runtime, name, tool, input), asker));
  } finally {
    await runtime.close();
  }
}

/** A command is a prompt, and Plugseal has no model: running one prints it. */
async function runCommand(
  name: string,
  [command, ...words]: string[],
  options: RunOptions,
): Promise<Report> {
  const sealed = await new Served(workspaceOf(options)).named(name);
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

export function run(name: string, words: string[], options: RunOptions): Promise<Report> {
  if ((options.tool === undefined) === (words.length === 0)) {
    throw usage("Give either a command or --tool.", "For example: plugseal run notes draft");
  }
  if (options.tool === undefined && options.input !== undefined) {
    throw usage("--input goes with --tool.", "A command takes its words as arguments.");
  }
  return options.tool === undefined
    ? runCommand(name, words, options)
    : runTool(name, options.tool, options);
}
