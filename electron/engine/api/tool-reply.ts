import type { CallToolResult } from "@modelcontextprotocol/server";
import type { ToolReply } from "../../../shared/ipc-results.ts";
export function replyOf({
  content,
  structuredContent,
  isError = false,
}: CallToolResult): ToolReply {
  const parts = content.map((part) =>
    part.type === "text" ? part.text : JSON.stringify(part, null, 2),
  );
  return { text: parts.join("\n") || JSON.stringify(structuredContent ?? {}, null, 2), isError };
}
