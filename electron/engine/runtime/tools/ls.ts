import type { Dirent } from "node:fs";
import { Refusal } from "../../../../shared/failure.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { prepareOnPath, type Target } from "./confine.ts";
import { Lines } from "./output.ts";
import { schema } from "./schemas/ls-schema.ts";
import validate from "./schemas/ls-schema.ts?validator";
import { existing } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import { listFolder, MAX_ENTRIES } from "./walk.ts";

function marked(entry: Dirent): string {
  const name = revealOnOneLine(entry.name);
  if (entry.isSymbolicLink()) {
    return `${name}@`;
  }
  return entry.isDirectory() ? `${name}/` : name;
}

async function list(target: Target, limit: number): Promise<string> {
  if (!existing(target.path).isDirectory()) {
    throw new Refusal("invalid-input", `"path" is not a folder: ${target.path}.`, "Name a folder.");
  }
  const { entries, count } = await listFolder(target.path, target, MAX_ENTRIES);
  const lines = new Lines(limit);
  lines.add(entries.map(marked));
  const notes = count === MAX_ENTRIES ? [`Stopped after ${MAX_ENTRIES} entries.`] : [];
  return lines.report("name", "Search with a glob", notes);
}

export const ls: Tool<typeof schema> = {
  description: "List a folder in the workspace. Folders end in /, and links in @.",
  schema,
  validate,
  readOnly: true,
  prepare: ({ path = ".", limit = 1000 }, caller) =>
    prepareOnPath(path, caller, "read", (target) => list(target, limit)),
};
