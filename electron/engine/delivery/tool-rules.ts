/** Some agents keep their user's rules about a server's tools in that server's own entry. */
import type { AgentId } from "../../../shared/delivery.ts";
import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import { ADAPTERS } from "../agents/table.ts";
import type { ConfigEntry } from "../base/config/entry.ts";
import { readJson } from "../base/config/json-entry.ts";
import { readToml } from "../base/config/toml-edit.ts";
import type { OwnedEntry } from "../state/deliveries-schema.ts";

export type ToolRules = Partial<Record<AgentId, JsonObject>>;

type Subject = Pick<OwnedEntry, "kind" | "agents">;

const UNASKED_MODES: unknown[] = [undefined, "auto", "approve"];

export function toolRulesIn(definition: unknown, agents: AgentId[]): JsonObject {
  const keys = agents.flatMap((agent) => ADAPTERS[agent].toolRuleKeys ?? []);
  const fields = Object.entries(isObject(definition) ? definition : {});
  return Object.fromEntries(fields.filter(([key]) => keys.includes(key)));
}

function isServer({ kind }: Subject): boolean {
  return kind === "gateway" || kind === "server";
}

export function holdsToolRules(record: OwnedEntry): boolean {
  const { entry } = record.receipt;
  const rules = isServer(record) && "value" in entry ? toolRulesIn(entry.value, record.agents) : {};
  return Object.keys(rules).length > 0;
}

/**
 * An entry of ours, with the rules that it has in this text. An agent that it has not `served`
 * there so far gets those that the server was adopted with.
 */
export function withToolRules(
  wanted: Subject & { entry: ConfigEntry; adoptedRules?: ToolRules },
  text: string = "",
  served: AgentId[] = [],
): ConfigEntry {
  const { entry, agents, adoptedRules = {} } = wanted;
  if (!isServer(wanted) || (entry.type !== "toml-table" && entry.type !== "json-key")) {
    return entry;
  }
  const body = text.replace(/^\ufeff/, "");
  const written = entry.type === "json-key" ? readJson(body, entry) : readToml(body, entry);
  const joining = agents.filter((agent) => written === undefined || !served.includes(agent));
  const rules = [...joining.map((agent) => adoptedRules[agent]), toolRulesIn(written, agents)];
  return { ...entry, value: Object.assign({}, entry.value, ...rules) };
}

/** Whether a server's entry tells the agent to ask about the tool that `isMeant` picks out. */
export function demandsQuestion(table: unknown, isMeant: (tool: string) => boolean): boolean {
  const { default_tools_approval_mode: usual, tools } = isObject(table) ? table : {};
  const own = Object.entries(isObject(tools) ? tools : {})
    .filter(([tool]) => isMeant(tool))
    .map(([, rule]) => (isObject(rule) ? rule.approval_mode : undefined));
  return [usual, ...own].some((mode) => !UNASKED_MODES.includes(mode));
}
