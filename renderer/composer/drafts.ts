import type { AgentContribution, CommandContribution } from "../../shared/extension.ts";
import { revealHidden } from "../../shared/hidden-text.ts";
import { toolLimit } from "../../shared/wording.ts";

const TASK_LENGTH = 600;

export type Draftable = CommandContribution | AgentContribution;

function agentDraft({ name, instructions, tools }: AgentContribution): string {
  const opening = [`Act as the "${name}" agent.`, toolLimit(tools)].filter(Boolean).join(" ");
  return `${opening}\n\n${instructions}`;
}

/** Hidden characters are spelled out, so that what the user copies is what they saw. */
export function draftOf(contribution: Draftable): string {
  const text = contribution.kind === "command" ? contribution.prompt : agentDraft(contribution);
  return revealHidden(text.replaceAll("\r\n", "\n"));
}

export function skillLine(id: string): string {
  return `Use the "${revealHidden(id)}" skill.`;
}

/** The end of what the user wrote, without the lines that only name a skill. */
export function taskOf(text: string): string {
  return text.slice(-TASK_LENGTH).replace(/^Use the ".*" skill\.$/gm, "");
}

export function appendDraft(text: string, draft: string): string {
  if (text === "" || text.endsWith("\n\n")) {
    return text + draft;
  }
  return text + (text.endsWith("\n") ? "\n" : "\n\n") + draft;
}
