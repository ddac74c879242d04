import { requirePrograms } from "../runtime/system-packages.ts";
import { whyNoNamespace } from "./namespace.ts";
import { type AgentId, agentCommand } from "./pinned.ts";

/** For the namespace, and for published hooks, which see only the system's own programs. */
const PROGRAMS = ["git", "ip", "nsenter", "unshare", "/usr/bin/jq", "/usr/bin/python3"];

/** Installs the agents and what they need, unless this system could not run them. */
export async function prepareAgents(ids: AgentId[]): Promise<void> {
  await requirePrograms(PROGRAMS);
  if (whyNoNamespace() === undefined) {
    await Promise.all(ids.map(agentCommand));
  }
}
