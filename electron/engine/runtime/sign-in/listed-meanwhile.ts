import { Refusal } from "../../../../shared/failure.ts";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import type { Server } from "../../trust/approved.ts";
import { readApprovedTools } from "../../trust/approved-tools.ts";

/**
 * What to list for a server that did not start. One that only awaits a sign-in keeps its approved
 * tools, because calling one is how an agent learns what to tell its user.
 */
export function listedMeanwhile(server: Server, error: unknown): ToolDefinition[] {
  const awaitsSignIn = error instanceof Refusal && error.code === "sign-in-needed";
  return (awaitsSignIn && readApprovedTools(server)?.tools) || [];
}
