import { type Hint, suggest } from "../../../../shared/hint.ts";
import { placeText, type Rule } from "../../../../shared/permissions.ts";
import { tomlString } from "../../base/config/toml-outline.ts";
import { ruleText } from "./rules.ts";
import { MAX_PATTERN_LENGTH } from "./rules-document.ts";
import type { Subject } from "./subjects.ts";

export function changeRule(rule: Rule): string {
  return `Change or remove ${ruleText(rule)} in ${placeText(rule)}.`;
}

export function approveFile(name: string): Hint {
  return suggest(`This project's ${name} would allow it. Review it.`, "permissions approve", name);
}

/** What lets through a subject that `rule` asks about. After its first line, a rule is TOML. */
export function allowingRule(rule: Rule, subject: Subject, userFile: string): string {
  const { capability, narrowest } = subject;
  if (narrowest === undefined || narrowest.length > MAX_PATTERN_LENGTH) {
    return "No pattern can allow this. Write it as plain commands, or answer when asked.";
  }
  // No rule of the user's is tried before the project's.
  if (rule.origin === "project") {
    return changeRule(rule);
  }
  // TOML cannot give one key both a verdict and a table.
  const replaces = rule.file === userFile && rule.pattern === undefined;
  const step = replaces
    ? `replace ${ruleText(rule)} with this`
    : "put this rule first in its table";
  return [
    `To allow it, ${step} in ${userFile}:`,
    `[permission.${capability}]`,
    `${tomlString(narrowest)} = "allow"`,
  ].join("\n");
}
