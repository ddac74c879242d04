import type { Omission } from "../../../shared/extension.ts";
import { isObject } from "../../../shared/json-object.ts";
import { readHookFile } from "./vendor/hooks.ts";
import type { Reading } from "./vendor/plugin.ts";

/** The value of `hooks` in a skill or command of the plugin that starts at `folder`. */
export function readFrontmatterHooks(
  folder: string,
  file: string,
  fields: unknown,
): { hooks: ReturnType<typeof readHookFile>; omissions: Omission[] } {
  if (!isObject(fields)) {
    const reason = "They are not a YAML map of events.";
    return { hooks: [], omissions: [{ part: "Hooks", file, reason }] };
  }
  const reading: Reading = { files: { folder }, strict: false, omissions: [] };
  const hooks = readHookFile(reading, { file, fields, lineOf: () => 1 });
  return { hooks, omissions: reading.omissions };
}
