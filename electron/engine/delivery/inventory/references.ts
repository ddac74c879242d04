import { homedir } from "node:os";
import type { AgentId } from "../../../../shared/delivery.ts";
import { ADAPTERS } from "../../agents/table.ts";

/** A reference as a Claude plugin spells it, with its name and its fallback. */
export const REFERENCE = /\$\{([A-Za-z_][\w-]{0,127})(?::-([^{}]*))?\}/g;
export const PROJECT_FOLDER = reference("CLAUDE_PROJECT_DIR");

const AGENTS_OWN = /\$\{(?:command:|config:|workspaceFolder[:B]|pathSeparator|\/)|\{file:/;
const HOME_NAMES = ["HOME", "USERPROFILE", "userHome"];

export function reference(name: string): string {
  return `\${${name}}`;
}

/** Whether a plugin would read the text otherwise than the agent does. */
export function isUntranslatable(agent: AgentId, text: string): boolean {
  const looksLikeOne = ADAPTERS[agent].bracesAreText && text.search(REFERENCE) >= 0;
  return looksLikeOne || AGENTS_OWN.test(text);
}

/** The text with the agent's references spelled as a plugin's. */
export function translateReferences(agent: AgentId, text: string): string {
  const spelling = ADAPTERS[agent].variable;
  const braced =
    spelling === undefined
      ? text
      : text.replace(spelling, (_, name: string) => reference(name.replace(/[.-]/g, "_")));
  return braced.replace(REFERENCE, (whole, name: string) => {
    // The home folder decides which code programs load, so it can never be a credential.
    if (HOME_NAMES.includes(name)) {
      return homedir();
    }
    return name === "workspaceFolder" ? PROJECT_FOLDER : whole;
  });
}
