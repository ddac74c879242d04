import type { AgentId } from "../../../../shared/delivery.ts";
import type { Survey } from "../survey.ts";

/** What the other linked agents change about one agent's copies. */
export interface Peers {
  linked: AgentId[];
  /** Whether another reads its folder of skills besides the shared one. */
  isOverheard: boolean;
  /** Whether a link makes that folder another's too, so that one copy serves both. */
  isShared: boolean;
}

export function alone(agent: AgentId): Peers {
  return { linked: [agent], isOverheard: false, isShared: false };
}

export function peersOf({ places, destinations }: Survey, agent: AgentId): Peers {
  const own = places.get(agent)?.skills ?? "";
  const real = (folder: string): string => destinations.follow(folder).path;
  const others = [...places].filter(([id]) => id !== agent).map(([, each]) => each);
  return {
    linked: [...places.keys()],
    isOverheard: others.some(({ skillFolders }) => skillFolders.includes(own)),
    isShared: others.some(({ skills }) => real(skills) === real(own)),
  };
}
