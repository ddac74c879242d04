import { existsSync } from "node:fs";
import { agentName } from "../../../shared/agent-names.ts";
import { AGENT_IDS, type AgentId, type AgentStatus } from "../../../shared/delivery.ts";
import type { Adapter } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { findProgram } from "../base/process/find-program.ts";
import type { Workspace } from "../base/workspace.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { Link } from "../state/deliveries-schema.ts";
import { coverageOf } from "./check/coverage.ts";
import { awaitedTrust } from "./restrictions.ts";
import { otherFolderNote } from "./user-folders.ts";

function isDetected({ programs, userFolder }: Adapter): boolean {
  return existsSync(userFolder()) || programs.some((name) => findProgram(name) !== undefined);
}

/** The steps in the agent itself that the user has yet to take. */
export function notesFor(workspace: Workspace, agent: AgentId, link?: Link): string[] {
  const { projectTrust, hooks } = ADAPTERS[agent];
  const awaited = link && awaitedTrust(workspace, link);
  return [
    !workspace.personal && awaited?.folder !== false && projectTrust,
    awaited?.hooks !== false && hooks?.trustStep,
    link && otherFolderNote(workspace, link),
  ].filter((note) => typeof note === "string");
}

export function listAgents(workspace: Workspace): AgentStatus[] {
  const { links, copies, entries } = readDeliveries(workspace);
  const inPlace = copies.filter(({ git }) => git !== "withdrawn");
  const owned = [
    ...inPlace,
    ...entries.filter(({ kind }) => !["exclude", "git-hook", "permission"].includes(kind)),
  ];
  return AGENT_IDS.map((id) => {
    const adapter = ADAPTERS[id];
    const link = links.find(({ agent }) => agent === id);
    return {
      id,
      label: agentName(id),
      detected: isDetected(adapter),
      linked: link !== undefined,
      builtIn: link?.builtIn ?? false,
      ...(link ? coverageOf(workspace, link) : { startCheck: false }),
      hooks: adapter.hooks !== undefined,
      deliveries: owned.filter(({ agents }) => agents.includes(id)).length,
      notes: notesFor(workspace, id, link),
    };
  });
}
