import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Approved, Sealed } from "../trust/approved.ts";
import type { ToolInput } from "./calls.ts";
import type { Call } from "./gate.ts";
import { toolNamed } from "./programs/callables.ts";
import { asToolCall } from "./programs/output.ts";
import { resolveTool } from "./providers/providers.ts";
import type { Runtime } from "./runtime.ts";

/** The name of a tool of the plugin's own program, given bare or as the gateway has it. */
export function findProgramTool(sealed: Sealed, given: string): string | undefined {
  const prefix = `${sealed.id}__`;
  const spellings = given.startsWith(prefix) ? [given.slice(prefix.length), given] : [given];
  return spellings.find((name) => toolNamed(sealed.content.extension, name));
}

/**
 * Prepares a tool as a person names it: an alias, a local tool, `<server>__<tool>`, either behind the extension's
 * id as the gateway has it, or the bare tool of an extension's only server.
 */
export async function findTool(
  runtime: Runtime,
  sealed: Approved<Sealed>,
  given: string,
  input: ToolInput,
): Promise<Call<CallToolResult>> {
  const { type, prepare } = resolveTool(sealed, given);
  return type === "reply" ? prepare(runtime, input) : asToolCall(await prepare(runtime, input));
}
