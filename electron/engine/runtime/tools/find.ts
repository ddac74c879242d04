import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { prepareOnPath, shownPath, type Target } from "./confine.ts";
import { withMatcher } from "./matcher.ts";
import { Lines } from "./output.ts";
import { schema } from "./schemas/find-schema.ts";
import validate from "./schemas/find-schema.ts?validator";
import type { Tool } from "./tool.ts";
import { compileGlob, type Glob, walk } from "./walk.ts";

function findFiles(target: Target, glob: Glob, limit: number): Promise<string> {
  return withMatcher(target.signal, async (match) => {
    const lines = new Lines(limit);
    const notes = new Set<string>();
    for await (const file of walk(target, glob, match, notes)) {
      if (!lines.add([revealOnOneLine(shownPath(target.root, file))])) {
        break;
      }
    }
    return lines.report("file", 'Narrow "pattern" or "path"', [...notes]);
  });
}

export const find: Tool<typeof schema> = {
  description: "Find files in the workspace by glob. Passes over links and node_modules.",
  schema,
  validate,
  readOnly: true,
  prepare({ pattern, path = ".", limit = 1000 }, caller) {
    const glob = compileGlob("pattern", pattern);
    return prepareOnPath(path, caller, "read", (target) => findFiles(target, glob, limit));
  },
};
