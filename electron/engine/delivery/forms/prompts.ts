import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId, OmittedPart } from "../../../../shared/delivery.ts";
import type { AgentContribution, CommandContribution } from "../../../../shared/extension.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { statedLimit } from "../untrusted.ts";
import type { Prompt } from "./dialects.ts";
import { resolvePlaceholders } from "./placeholders.ts";
import { type Moves, NO_MOVES, renamed } from "./references.ts";
import { generatedSkill } from "./skills.ts";

export type PromptItem = CommandContribution | AgentContribution;

const SHELL = /(?:^|\s)!`|(?:```|~~~)!/;

export function promptOf(
  sealed: Approved<Sealed>,
  name: string,
  item: PromptItem,
  moves: Moves = NO_MOVES,
): Prompt {
  const written = item.kind === "command" ? item.prompt : item.instructions + statedLimit(item);
  return {
    name,
    description: renamed(item.description || item.name, moves),
    body: resolvePlaceholders(sealed, renamed(written, moves), item.placeholders),
  };
}

/** No agent fills in the arguments of a skill, so the model is told what they are. */
export function commandAsSkill({ name, description, body }: Prompt): Snapshot {
  const note = body.includes("$ARGUMENTS") ? "\n\n$ARGUMENTS stands for the user's request." : "";
  return generatedSkill(name, description, body + note);
}

/** What a command or a subagent loses outside the agent that it was written for. */
export function lossesOf(item: PromptItem, agent: AgentId): OmittedPart[] {
  if (item.kind === "agent") {
    const reason = `${agentName(agent)} cannot enforce it, so it is only stated in the instructions.`;
    const part = `The tool list of the agent ${item.name}`;
    return statedLimit(item) === "" ? [] : [{ part, reason }];
  }
  const reason = `${agentName(agent)} gets them as text, and runs none before the model reads it.`;
  const part = `The shell lines of the command ${item.name}`;
  return item.file !== undefined && SHELL.test(item.prompt) ? [{ part, reason }] : [];
}
