import type { CallToolResult } from "@modelcontextprotocol/client";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { serversOf } from "../trust/approved.ts";
import { aliasesOf, type ToolInput } from "./calls.ts";
import type { Call } from "./gate.ts";
import type { Runtime } from "./runtime.ts";

/**
 * Prepares a tool as a person names it: an alias, `<server>__<tool>`, either behind the extension's
 * id as the gateway has it, or the bare tool of an extension's only server.
 */
export async function findTool(
  runtime: Runtime,
  name: string,
  given: string,
  input: ToolInput,
): Promise<Call<CallToolResult>> {
  const sealed = await runtime.served.named(name);
  const servers = serversOf(sealed.content).map((server) => server.name);
  const prefix = `${sealed.id}__`;
  const spellings = given.startsWith(prefix) ? [given.slice(prefix.length), given] : [given];
  for (const tool of spellings) {
    if (aliasesOf(sealed).some((alias) => alias.name === tool)) {
      return runtime.aliasCall(sealed, tool, input);
    }
    const server = servers.find((each) => tool.startsWith(`${each}__`));
    if (server !== undefined) {
      return runtime.serverCall(sealed, server, tool.slice(`${server}__`.length), input);
    }
  }
  const [only, ...others] = servers;
  if (only !== undefined && others.length === 0) {
    return runtime.serverCall(sealed, only, given, input);
  }
  throw new Refusal(
    "not-found",
    `${sealed.id} has no tool named ${given}.`,
    `Name an alias, or <server>__<tool>. \`plugseal show ${refKey(sealed)}\` lists both.`,
  );
}
