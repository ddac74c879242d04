import type { AgentId } from "../../../../shared/delivery.ts";
import type { Unreadable } from "../../../../shared/inventory.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import type { ReadTable } from "../../agents/installed-plugins.ts";
import { readConfig } from "../../base/config/file.ts";
import { invalidConfig } from "../../base/config/invalid.ts";
import { valueIn } from "../../base/config/switch.ts";
import { valueAt } from "../../base/config/values.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { shownPath } from "../destinations.ts";

/** Reads each of an agent's files once. What cannot be read counts as empty, and is in `faults`. */
export function agentFiles(
  workspace: Workspace,
  agent: AgentId,
): { read: ReadTable; faults: Unreadable[] } {
  const documents = new Map<string, unknown>();
  const faults: Unreadable[] = [];

  function tableAt(file: string, syntax: "json" | "toml", path: string[]): JsonObject {
    if (!documents.has(file)) {
      documents.set(file, undefined);
      documents.set(file, valueIn(readConfig(file), { file, syntax, path: [] }));
    }
    let table: unknown = documents.get(file) ?? {};
    for (let depth = 0; isObject(table); depth++) {
      if (depth === path.length) {
        return table;
      }
      table = valueAt(table, path.slice(depth, depth + 1)) ?? {};
    }
    const message = `It does not list ${path.join(".") || "its entries"} by name.`;
    throw invalidConfig(file, message, "Correct the file, or have the agent write it again.");
  }

  function read(file: string, syntax: "json" | "toml", ...path: string[]): JsonObject {
    try {
      return tableAt(file, syntax, path);
    } catch (error) {
      const fault = { path: shownPath(workspace, file), agents: [agent] };
      faults.push({ ...fault, error: expectedFailure(error) });
      return {};
    }
  }

  return { read, faults };
}
