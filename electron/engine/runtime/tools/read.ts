import { Refusal } from "../../../../shared/failure.ts";
import { prepareOnPath } from "./confine.ts";
import { MAX_FILE_WORDS, MAX_OUTPUT_CHARACTERS } from "./limits.ts";
import { counted, Lines, partOf, withNotes } from "./output.ts";
import { schema } from "./schemas/read-schema.ts";
import validate from "./schemas/read-schema.ts?validator";
import { readText } from "./text-file.ts";
import type { Tool } from "./tool.ts";

function readLines(path: string, offset: number, limit: number): string {
  const { text, cut } = readText(path);
  if (text === "") {
    return withNotes("", ["The file is empty."]);
  }
  const ending = text.endsWith("\n") ? "\n" : "";
  const all = text.split(/\r?\n/);
  if (ending !== "") {
    all.pop();
  }
  const notes = cut ? [`Only the first ${MAX_FILE_WORDS} of this file can be read.`] : [];
  const first = all[offset - 1];
  if (first === undefined) {
    const end = cut ? `the first ${MAX_FILE_WORDS}, which can be read` : "the file";
    throw new Refusal(
      "invalid-input",
      `"offset" is past the ${counted(all.length, "line")} of ${end}.`,
      `Use ${all.length} or less.`,
    );
  }
  const lines = new Lines(limit);
  lines.add([partOf(first, 0, MAX_OUTPUT_CHARACTERS)]);
  lines.add(all.slice(offset, offset + limit));
  if (first.length > MAX_OUTPUT_CHARACTERS) {
    notes.push(`Line ${offset} is cut after ${MAX_OUTPUT_CHARACTERS} characters.`);
  }
  const last = offset + lines.kept.length - 1;
  if (last < all.length) {
    notes.push(`Lines ${offset} to ${last} of ${all.length}. Continue with "offset": ${last + 1}.`);
  }
  const shown = lines.kept.join("\n");
  return notes.length === 0 ? shown + ending : withNotes(shown, notes);
}

export const read: Tool<typeof schema> = {
  description: "Read a UTF-8 text file in the workspace. A long file comes in parts.",
  schema,
  validate,
  readOnly: true,
  prepare: ({ path, offset = 1, limit = 2000 }, caller) =>
    prepareOnPath(path, caller, "read", (target) => readLines(target.path, offset, limit)),
};
