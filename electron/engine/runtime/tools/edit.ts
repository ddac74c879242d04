import { prepareOnPath, shownPath, type Target } from "./confine.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { counted } from "./output.ts";
import { type Replacement, replaceText } from "./replace-text.ts";
import { schema } from "./schemas/edit-schema.ts";
import validate from "./schemas/edit-schema.ts?validator";
import { readText, tooLarge, writeText } from "./text-file.ts";
import type { Tool } from "./tool.ts";

// Nothing is awaited between reading and writing, so edits sent together cannot undo each other.
async function editFile({ path, root }: Target, replacement: Replacement): Promise<string> {
  const file = readText(path);
  if (file.cut) {
    throw tooLarge(path);
  }
  const { text, count } = replaceText(file.text, replacement);
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) {
    throw tooLarge("The edited file");
  }
  await writeText(path, file.hasBom ? `\uFEFF${text}` : text);
  return `Replaced ${counted(count, "occurrence")} in ${shownPath(root, path)}.`;
}

export const edit: Tool<typeof schema> = {
  description:
    "Replace text in a workspace file. oldText must occur exactly once, unless replaceAll is set.",
  schema,
  validate,
  readOnly: false,
  prepare: (input, caller) =>
    prepareOnPath(input.path, caller, "edit", (target) => editFile(target, input)),
};
