import { readFileSync, statSync } from "node:fs";
import { ruleFiles } from "../../agents/rule-files.ts";
import type { Workspace } from "../../base/workspace.ts";
import { compileGlob } from "../../trust/policy/glob.ts";
import { gatewayNames, MAX_TOOL_LENGTH, type Nameable } from "../gateway-names.ts";

const AGENTS_PREFIX = /^(mcp_+)?plugseal_+/;

function textOf(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8") : "";
  } catch {
    // The agent runs as the same user, so it cannot read a rule there either.
    return "";
  }
}

/** Codex writes a hyphen as an underscore. */
function folded(name: string): string {
  return name.replaceAll("-", "_");
}

/** Whatever in the agents' settings could be a tool's name or a pattern of names, in any syntax. */
function patternsAround(caller: Workspace): ((name: string) => boolean)[] {
  const words = ruleFiles(caller).flatMap(
    (file) =>
      textOf(file)
        .replaceAll(".*", "*")
        .match(/[\w*-]+/g) ?? [],
  );
  return [...new Set(words)]
    .filter((word) => word.includes("*") || word.length > MAX_TOOL_LENGTH)
    .map((word) => compileGlob(folded(word.replace(AGENTS_PREFIX, ""))));
}

/**
 * Names tools in at most 49 characters. One keeps its name of up to 64 while an agent has a rule
 * that fits only that, because the rule would otherwise stop applying with no sign.
 */
export function toolNames<Item extends Nameable>(
  items: Item[],
  caller: Workspace,
  warn: (message: string) => void,
): Map<string, Item> {
  const longNames = new Map([...gatewayNames(items)].map(([name, item]) => [item, name]));
  let patterns: ReturnType<typeof patternsAround> | undefined;
  const named = [...gatewayNames(items, MAX_TOOL_LENGTH)].map(([name, item]): [string, Item] => {
    const long = longNames.get(item) ?? name;
    if (long === name) {
      return [name, item];
    }
    patterns ??= patternsAround(caller);
    if (!patterns.some((fits) => fits(folded(long)) && !fits(folded(name)))) {
      return [name, item];
    }
    warn(`${long} keeps its long name, as an agent's rule has it. Write ${name} in that rule.`);
    return [long, item];
  });
  return new Map(named);
}
