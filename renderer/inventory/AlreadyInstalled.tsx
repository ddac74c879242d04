import type { ReactNode } from "react";
import { agentsInWords } from "../../shared/agent-names.ts";
import type { AgentStatus } from "../../shared/delivery.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { hasUnmanaged, UnmanagedList } from "./UnmanagedList.tsx";
import { useInventories } from "./use-inventories.ts";

const FIRST_ROWS = 8;

function listAgents(): Promise<Outcome<AgentStatus[]>> {
  return call("listAgents", {});
}

function foundText(agents: AgentStatus[]): string {
  const found = agents.filter(({ detected }) => detected).map(({ id }) => id);
  return found.length > 0
    ? `Found on this computer: ${agentsInWords(found)}.`
    : "No coding agent was found on this computer. You can install now, and link one later.";
}

/** For the first-run screen, which is drawn before either reply has come. */
export function AlreadyInstalled({ state }: { state: AppState }): ReactNode {
  const agents = useReply(listAgents);
  const reply = useInventories(state);
  const found = agents.step === "ready" ? foundText(agents.value) : "";
  return (
    <div className="first-run-section">
      <Replied reply={reply} waiting="Looking at what your agents already have…">
        {(inventories) =>
          hasUnmanaged(inventories) ? (
            <Section title="Already in your agents" note={found}>
              <p className="soft">
                These load without an approval. Adopting reviews and seals them.
              </p>
              <UnmanagedList inventories={inventories} first={FIRST_ROWS} />
            </Section>
          ) : (
            <p className="soft first-run-found">{found} There is nothing to adopt.</p>
          )
        }
      </Replied>
    </div>
  );
}
