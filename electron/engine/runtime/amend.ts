import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ProgramResult } from "../../../shared/program.ts";

/** What hooks make of a tool's result. */
export interface Amendment {
  /** Takes the place of all that the tool said. */
  output?: string;
  /** For the model, after the output. */
  context: string[];
}

export function amendReply(reply: CallToolResult, { output, context }: Amendment): CallToolResult {
  const added = context.map((text) => ({ type: "text" as const, text }));
  if (output === undefined) {
    return { ...reply, content: [...reply.content, ...added] };
  }
  // Structured content would give away what was replaced.
  return { content: [{ type: "text", text: output }, ...added] };
}

export function amendProgramResult(
  result: ProgramResult,
  { output, context }: Amendment,
): ProgramResult {
  const added = context.map((message) => ({ level: "info" as const, message }));
  return output === undefined
    ? { ...result, notifications: [...result.notifications, ...added] }
    : { data: output, notifications: added };
}
