import { whyNoNamespace } from "./namespace.ts";
import { type AgentId, agentCommand } from "./pinned.ts";

/** For the namespace, and for published hooks, which see only the system's own programs. */
export const AGENT_PROGRAMS: string[] = [
  "bwrap",
  "git",
  "ip",
  "nsenter",
  "unshare",
  "/usr/bin/jq",
  "/usr/bin/python3",
];

/** Installs the agents, unless this system could not run them. */
export async function installAgents(ids: AgentId[]): Promise<void> {
  if (whyNoNamespace() === undefined) {
    await Promise.all(ids.map(agentCommand));
  }
}
