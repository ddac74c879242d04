import type { Asker, ServerText, ToolList } from "./runtime.ts";
import { count } from "./wording.ts";

export const ASKER_LABELS: Record<Asker, string> = {
  plugseal: "Plugseal asks",
  agent: "My agent asks",
};

export const ASKER_EFFECTS: Record<Asker, string> = {
  plugseal: "Plugseal asks before each call by an agent, until you allow that tool always.",
  agent: "Plugseal leaves the question to your agent. One that is set not to ask calls freely.",
};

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
