import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { agentName } from "../../../shared/agent-names.ts";
import { AGENT_IDS, type AgentId, type AgentStatus } from "../../../shared/delivery.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Adapter } from "./agents/adapter.ts";
import { ADAPTERS } from "./agents/table.ts";
import { readDeliveries } from "./deliveries.ts";

const PROGRAM_ENDINGS = process.platform === "win32" ? [".exe", ".cmd"] : [""];

/** Looks for files, and starts nothing. */
function isDetected({ programs, userFolder }: Adapter): boolean {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const names = programs.flatMap((program) => PROGRAM_ENDINGS.map((ending) => program + ending));
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return [userFolder(), ...paths].some((path) => existsSync(path));
}

export function notesFor({ personal }: Workspace, agent: AgentId): string[] {
  const { projectTrust, hookTrust } = ADAPTERS[agent];
  return [personal ? undefined : projectTrust, hookTrust].filter((note) => note !== undefined);
}

export function listAgents(workspace: Workspace): AgentStatus[] {
  const { links, copies, entries } = readDeliveries(workspace);
  const owned = [...copies, ...entries.filter(({ kind }) => kind !== "exclude")];
  return AGENT_IDS.map((id) => {
    const adapter = ADAPTERS[id];
    const link = links.find(({ agent }) => agent === id);
    return {
      id,
      label: agentName(id),
      detected: isDetected(adapter),
      linked: link !== undefined,
      builtIn: link?.builtIn ?? false,
      startCheck: link?.startCheck ?? false,
      hooks: adapter.places(workspace).hooks !== undefined,
      deliveries: owned.filter(({ agents }) => agents.includes(id)).length,
      notes: notesFor(workspace, id),
    };
  });
}
