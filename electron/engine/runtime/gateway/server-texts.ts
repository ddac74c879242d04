import type { Prompt, Resource, ResourceTemplateType } from "@modelcontextprotocol/server";
import type { ServerText } from "../../../../shared/runtime.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { readApprovedTools } from "../../trust/approved-tools.ts";
import type { Runtime } from "../runtime.ts";

interface Definitions {
  prompt: Prompt;
  resource: Resource;
  template: ResourceTemplateType;
}

export function definitionsOf<Kind extends keyof Definitions>(
  texts: ServerText[],
  kind: Kind,
): Definitions[Kind][] {
  return texts
    .filter((text) => text.kind === kind)
    .map(({ definition }) => definition as Definitions[Kind]);
}

/** From the pins, so that a client's greeting does not wait for the server to start. */
export function approvedInstructions(
  server: Approved<Server>,
  { policy }: Runtime,
): string | undefined {
  const { sealed, contribution } = server;
  const start = policy.decide({ type: "mcp", extension: sealed.id, server: contribution.name });
  const texts = start.verdict === "allow" ? readApprovedTools(server)?.texts : undefined;
  return texts?.find(({ kind }) => kind === "instructions")?.definition.text as string | undefined;
}
