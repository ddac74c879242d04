import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Notification, ProgramResult } from "../../../../shared/program.ts";
import { REPLY, type ResultForm } from "../calls.ts";
import type { Amendment, Call } from "../gate.ts";

/** The data itself if it is a string, and otherwise its JSON. */
export function outputText({ data = null }: ProgramResult): string {
  return typeof data === "string" ? data : JSON.stringify(data);
}

export function notificationText({ level, message }: Notification): string {
  return `[${level}] ${message}`;
}

export const PROGRAM_RESULT: ResultForm<ProgramResult> = {
  outcomeOf: (result) => ({ success: true, output: outputText(result) }),
  amend(result: ProgramResult, { output, context }: Amendment): ProgramResult {
    const added = context.map((message) => ({ level: "info" as const, message }));
    return output === undefined
      ? { ...result, notifications: [...result.notifications, ...added] }
      : { data: output, notifications: added };
  },
};

/** Notifications follow the answer as text, which every MCP client shows. */
export function asToolCall(call: Call<ProgramResult>): Call<CallToolResult> {
  const { tool } = call;
  return {
    ...call,
    tool: tool && {
      ...tool,
      amend: REPLY.amend,
      withInput: async (input) => asToolCall(await tool.withInput(input)),
      outcomeOf: ({ content: [answer] }) => ({
        success: true,
        output: answer?.type === "text" ? answer.text : "",
      }),
    },
    again: async () => asToolCall(await call.again()),
    async run(signal?: AbortSignal): Promise<CallToolResult> {
      const result = await call.run(signal);
      const texts = [outputText(result), ...result.notifications.map(notificationText)];
      return { content: texts.map((text) => ({ type: "text", text })) };
    },
  };
}
