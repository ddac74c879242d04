import { isObject } from "../../../shared/json-object.ts";
import type { McpConfig } from "../agents/adapter.ts";
import { readConfig } from "../base/config/file.ts";
import { readJson } from "../base/config/json-entry.ts";
import { expectedFailure } from "../base/files/system-error.ts";

/** Whether this key of a config's table holds settings, and is no server's name. */
export function isSetting(
  { settings }: Pick<McpConfig, "settings">,
  name: string,
  value: unknown,
): boolean {
  return settings?.includes(name) === true && !(isObject(value) && typeof value.type === "string");
}

/** The table of servers inside the table, if the file has one. */
export function innerTable(config: McpConfig): McpConfig | undefined {
  const { file, type, key, inner } = config;
  if (inner === undefined) {
    return undefined;
  }
  const path = [...key, inner];
  try {
    const text = readConfig(file)?.replace(/^\ufeff/, "") ?? "";
    const table = readJson(text, { file, type: "json-key", path });
    return isObject(table) && isSetting(config, inner, table)
      ? { file, type, key: path }
      : undefined;
  } catch (error) {
    // Whoever reads the outer table reports it.
    expectedFailure(error);
    return undefined;
  }
}
