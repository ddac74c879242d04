import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";

/** Each file's text by its path. An empty folder counts only if it was left from staging. */
function filesIn(folder: string): [string, string][] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.name.startsWith(".staging-"))
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const text = entry.isFile() ? readFileSync(path, "utf8") : "";
      return [relative(folder, path).replaceAll("\\", "/"), text];
    });
}

/** A record of attempts, copies that are only ever added, and what the next change sweeps. */
const NOT_STATE = /^(audit|lock|store\/[0-9a-f]{64})\//;

/** All that the project and Plugseal's home hold, without times and random names. */
export function stateOf({ project, plugsealHome }: Sandbox): string[] {
  const inHome = filesIn(plugsealHome).filter(([path]) => !NOT_STATE.test(path));
  return [...filesIn(project), ...inHome]
    .map(([path, text]) => `${path.replace(/^trash\/\w+/, "trash")}\n${text}`)
    .map((file) => file.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|(?<="at": )\d+/g, "<time>"))
    .sort();
}
