import { type ReactNode, useState } from "react";
import type { AgentId, AgentStatus } from "../../shared/delivery.ts";
import { call } from "../state/bridge.ts";

/** The agents on this computer, while the workspace has none linked and so would reach none. */
export async function agentsToOffer(): Promise<AgentStatus[]> {
  const outcome = await call("listAgents", {});
  const agents = outcome.ok ? outcome.value : [];
  return agents.some(({ linked }) => linked) ? [] : agents.filter(({ detected }) => detected);
}

/** Gives the agents that are ticked, which at first is all, and their checkboxes. */
export function useLinkOffer(agents: AgentStatus[]): [link: AgentId[], offer: ReactNode] {
  const [declined, setDeclined] = useState<AgentId[]>([]);
  const link = agents.map(({ id }) => id).filter((id) => !declined.includes(id));
  const toggle = (id: AgentId): void =>
    setDeclined(link.includes(id) ? [...declined, id] : declined.filter((other) => other !== id));
  const offer = agents.length > 0 && (
    <div className="review-option" data-tone="info">
      {agents.map(({ id, label }) => (
        <label key={id}>
          <input type="checkbox" checked={link.includes(id)} onChange={() => toggle(id)} />
          Deliver to {label}
        </label>
      ))}
      <span className="soft">
        Enable also links {agents.length > 1 ? "them" : "it"} to this workspace.
      </span>
    </div>
  );
  return [link, offer];
}
