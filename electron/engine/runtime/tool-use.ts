import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ProgramResult } from "../../../shared/program.ts";
import type { Amendment } from "./amend.ts";
import type { ToolInput } from "./calls.ts";
import type { Call, ToolOutcome } from "./gate.ts";
import { outputText } from "./programs/output.ts";

interface Prepared<Result> {
  /** The extension's id, then the server's name if there is one, then the tool's. */
  parts: string[];
  otherNames?: string[];
  input: ToolInput;
  prepare(input: ToolInput): Promise<Call<Result>>;
  outcomeOf(result: Result): ToolOutcome;
  amend(result: Result, amendment: Amendment): Result;
}

export function replyOutcome({ content, isError }: CallToolResult): ToolOutcome {
  const texts = content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`));
  return { success: !isError, output: texts.join("\n") };
}

export function programOutcome(result: ProgramResult): ToolOutcome {
  return { success: true, output: outputText(result) };
}

/** What makes a prepared call one that hooks see, and that can be prepared again. */
export function asToolUse<Result>(
  prepared: Prepared<Result>,
): Pick<Call<Result>, "again" | "tool"> {
  const { parts, otherNames = [], input, prepare, outcomeOf, amend } = prepared;
  return {
    again: () => prepare(input),
    tool: { name: parts.join("__"), otherNames, input, withInput: prepare, outcomeOf, amend },
  };
}
