import type { CallToolResult } from "@modelcontextprotocol/client";
import { seeContents } from "../../../shared/common-hints.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Approved, Sealed } from "../trust/approved.ts";
import type { Amendment, Call, ToolOutcome, ToolUse } from "./gate.ts";

export type ToolInput = Record<string, unknown>;

export function subjectOf(sealed: Approved<Sealed>, tool: string): Call<unknown>["subject"] {
  return { extension: refKey(sealed), digest: sealed.content.snapshot.digest, tool };
}

/** How hooks read and change one type of result. */
export type ResultForm<Result> = Pick<ToolUse<Result>, "outcomeOf" | "amend">;

export const REPLY: ResultForm<CallToolResult> = {
  outcomeOf({ content, isError }: CallToolResult): ToolOutcome {
    const texts = content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`));
    return { success: !isError, output: texts.join("\n") };
  },
  amend(reply: CallToolResult, { output, context }: Amendment): CallToolResult {
    const added = context.map((text) => ({ type: "text" as const, text }));
    if (output === undefined) {
      return { ...reply, content: [...reply.content, ...added] };
    }
    // Structured content would give away what was replaced.
    return { content: [{ type: "text", text: output }, ...added] };
  },
};

/**
 * What makes a prepared call one that hooks see, and that can be prepared again. `parts` are the
 * extension's id, then the server's name if there is one, then the tool's.
 */
export function asToolUse<Result>(
  form: ResultForm<Result>,
  { parts, otherNames = [], input }: { parts: string[]; otherNames?: string[]; input: ToolInput },
  prepare: (input: ToolInput) => Promise<Call<Result>>,
): Pick<Call<Result>, "again" | "tool"> {
  return {
    again: () => prepare(input),
    tool: { ...form, name: parts.join("__"), otherNames, input, withInput: prepare },
  };
}

export function noneNamed(sealed: Sealed, what: string, name: string): Refusal {
  const hint = seeContents(sealed);
  return new Refusal("not-found", `${sealed.id} has no ${what} named ${name}.`, hint);
}
