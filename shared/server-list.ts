import type { Asker, ServerText, ToolList } from "./runtime.ts";
import { count } from "./wording.ts";

export const ASKER_LABELS: Record<Asker, string> = {
  plugseal: "Plugseal asks",
  agent: "My agent asks",
};

const ASKER_EFFECTS: Record<Asker | "unchosen", string> = {
  plugseal:
    "Plugseal asks before an agent's call, until you allow that tool always. Claude Code and Codex then do not ask.",
  agent: "Plugseal leaves the question to your agent. One that is set not to ask calls freely.",
  unchosen:
    "Until you choose who asks, Plugseal asks before an agent's call. Claude Code and Codex then do not.",
};

export function askerEffect(asks: Asker | undefined): string {
  return ASKER_EFFECTS[asks ?? "unchosen"];
}

const KIND_LABELS: Record<ServerText["kind"], string> = {
  instructions: "instructions",
  prompt: "prompt",
  resource: "resource",
  template: "resource template",
  metadata: "metadata of",
};

export function textLabel({ kind, name }: ServerText): string {
  return `${KIND_LABELS[kind]} ${name}`.trim();
}

/** Such as "2 tools and 1 text". Undefined when nothing is withheld. */
export function withheldInWords({ withheld, withheldTexts }: ToolList): string | undefined {
  const amounts = [
    ...(withheld.length > 0 ? [count(withheld.length, "tool")] : []),
    ...(withheldTexts.length > 0 ? [count(withheldTexts.length, "text")] : []),
  ];
  return amounts.length > 0 ? amounts.join(" and ") : undefined;
}
