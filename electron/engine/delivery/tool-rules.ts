import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import type { ConfigEntry } from "../base/config/entry.ts";
import { readToml } from "../base/config/toml-edit.ts";

/** Codex keeps its user's rules about a server's tools in that server's own table. */
const RULE_KEYS = ["default_tools_approval_mode", "tools", "enabled_tools", "disabled_tools"];
const UNASKED_MODES: unknown[] = [undefined, "auto", "approve"];

function rulesIn(table: unknown): JsonObject {
  const fields = Object.entries(isObject(table) ? table : {});
  return Object.fromEntries(fields.filter(([key]) => RULE_KEYS.includes(key)));
}

export function holdsToolRules(entry: ConfigEntry): boolean {
  return entry.type === "toml-table" && Object.keys(rulesIn(entry.value)).length > 0;
}

/** An entry of ours, with the rules that the user has added to it in this text. */
export function withToolRules(entry: ConfigEntry, text: string = ""): ConfigEntry {
  if (entry.type !== "toml-table") {
    return entry;
  }
  const rules = rulesIn(readToml(text.replace(/^\ufeff/, ""), entry));
  return { ...entry, value: { ...entry.value, ...rules } };
}

/** Whether a server's entry tells the agent to ask about the tool that `isMeant` picks out. */
export function demandsQuestion(table: unknown, isMeant: (tool: string) => boolean): boolean {
  const { default_tools_approval_mode: usual, tools } = rulesIn(table);
  const own = Object.entries(isObject(tools) ? tools : {})
    .filter(([tool]) => isMeant(tool))
    .map(([, rule]) => (isObject(rule) ? rule.approval_mode : undefined));
  return [usual, ...own].some((mode) => !UNASKED_MODES.includes(mode));
}
