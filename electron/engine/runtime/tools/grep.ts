import { setImmediate } from "node:timers/promises";
import { Refusal } from "../../../../shared/failure.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { prepareOnPath, shownPath, type Target } from "./confine.ts";
import { MAX_FILE_WORDS, MAX_OUTPUT_CHARACTERS } from "./limits.ts";
import { type Match, type Pattern, withMatcher } from "./matcher.ts";
import { Lines, partOf } from "./output.ts";
import { schema } from "./schemas/grep-schema.ts";
import validate from "./schemas/grep-schema.ts?validator";
import { ifText, readText } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import { compileGlob, type Glob, walk } from "./walk.ts";

const LINE_CHARACTERS = 500;
const LEAD_CHARACTERS = 100;

function compilePattern(source: string, ignoreCase: boolean): Pattern {
  try {
    return { field: "pattern", expression: new RegExp(source, ignoreCase ? "i" : "") };
  } catch (error) {
    throw new Refusal(
      "invalid-input",
      `"pattern" cannot be used. ${(error as SyntaxError).message}.`,
      "Write a JavaScript regular expression, with \\ before a literal ( [ { * + or ?.",
    );
  }
}

/** Of a long line, the part around the match. */
function excerpt({ text, column }: Match): string {
  if (text.length <= LINE_CHARACTERS) {
    return text;
  }
  const start = Math.max(0, column - LEAD_CHARACTERS);
  const end = start + LINE_CHARACTERS;
  const before = start > 0 ? "[cut] " : "";
  const after = end < text.length ? " [cut]" : "";
  return before + partOf(text, start, end) + after;
}

function search(
  target: Target,
  pattern: Pattern,
  glob: Glob | undefined,
  limit: number,
): Promise<string> {
  // One more than can be shown, to learn whether the result is cut.
  const wanted = Math.min(limit, MAX_OUTPUT_CHARACTERS) + 1;
  return withMatcher(target.signal, async (match) => {
    const lines = new Lines(limit);
    const notes = new Set<string>();
    for await (const path of walk(target, glob, match, notes)) {
      const file = path === target.path ? readText(path) : ifText(path);
      if (file === undefined) {
        notes.add("Some files were not searched: they are unreadable, or not UTF-8 text.");
        // Reading is synchronous, and a folder of binaries must not hold up other calls.
        await setImmediate();
        continue;
      }
      const name = revealOnOneLine(shownPath(target.root, path));
      if (file.cut) {
        notes.add(`Only the first ${MAX_FILE_WORDS} of ${name} was searched.`);
      }
      const matches = await match(pattern, file.text, wanted);
      if (!lines.add(matches.map((each) => `${name}:${each.index + 1}:${excerpt(each)}`))) {
        break;
      }
    }
    return lines.report("matching line", 'Narrow "pattern", "glob" or "path"', [...notes]);
  });
}

export const grep: Tool<typeof schema> = {
  description:
    "Search text files in the workspace, giving path:line:text. Passes over links and node_modules.",
  schema,
  validate,
  readOnly: true,
  prepare({ pattern, path = ".", glob, ignoreCase = false, limit = 200 }, caller) {
    const wanted = compilePattern(pattern, ignoreCase);
    const among = glob === undefined ? undefined : compileGlob("glob", glob);
    return prepareOnPath(path, caller, "read", (target) => search(target, wanted, among, limit));
  },
};
