import type { AgentId } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const ADAPTERS: Record<AgentId, Adapter> = {
  claude,
  codex,
  gemini,
  cursor,
  copilot,
  opencode,
};

const IDS = Object.keys(ADAPTERS) as AgentId[];

export const HOOK_AGENTS = IDS.filter((id) => ADAPTERS[id].hooks !== undefined);

/** From a name as a person gives it. */
export function requireAgent(name: string): AgentId {
  const id = IDS.find((each) => each === name.toLowerCase());
  if (id === undefined) {
    const hint = `Choose one of: ${IDS.join(", ")}.`;
    throw new Refusal("usage", `Plugseal knows no agent named ${name}.`, hint);
  }
  return id;
}
