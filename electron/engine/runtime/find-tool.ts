import type { CallToolResult } from "@modelcontextprotocol/client";
import { localToolNamed } from "../../../shared/declared-tools.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type Approved, type Sealed, serversOf } from "../trust/approved.ts";
import { aliasesOf, type ToolInput } from "./calls.ts";
import type { Call } from "./gate.ts";
import { moduleOf } from "./modules/plan.ts";
import { toolNamed } from "./programs/callables.ts";
import type { Runtime } from "./runtime.ts";

function spellingsOf({ id }: Sealed, given: string): string[] {
  const prefix = `${id}__`;
  return given.startsWith(prefix) ? [given.slice(prefix.length), given] : [given];
}

/** The name of a tool of the plugin's own program, given bare or as the gateway has it. */
export function findProgramTool(sealed: Sealed, given: string): string | undefined {
  return spellingsOf(sealed, given).find((name) => toolNamed(sealed.content.extension, name));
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
  if (moduleOf(sealed) !== undefined) {
    return runtime.prepare.moduleTool(sealed, given, input);
  }
  const servers = serversOf(sealed.content).map((server) => server.name);
  for (const tool of spellingsOf(sealed, given)) {
    if (aliasesOf(sealed).some((alias) => alias.name === tool)) {
      return runtime.prepare.alias(sealed, tool, input);
    }
    if (localToolNamed(sealed.content.extension, tool) !== undefined) {
      return runtime.prepare.localTool(sealed, tool, input);
    }
    const server = servers.find((each) => tool.startsWith(`${each}__`));
    if (server !== undefined) {
      return runtime.prepare.server(sealed, server, tool.slice(`${server}__`.length), input);
    }
  }
  const [only, ...others] = servers;
  if (only !== undefined && others.length === 0) {
    return runtime.prepare.server(sealed, only, given, input);
  }
  throw new Refusal(
    "not-found",
    `${sealed.id} has no tool named ${given}.`,
    `Name one of its tools, or <server>__<tool>. \`plugseal show ${refKey(sealed)}\` lists both.`,
  );
}
