import { Refusal } from "../../../../shared/failure.ts";
import { prepareOnPath, shownPath } from "./confine.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { counted } from "./output.ts";
import { schema } from "./schemas/write-schema.ts";
import validate from "./schemas/write-schema.ts?validator";
import { tooLarge, writeText } from "./text-file.ts";
import type { Tool } from "./tool.ts";

export const write: Tool<typeof schema> = {
  description: "Create or replace a text file in the workspace, with any folders that it needs.",
  schema,
  validate,
  readOnly: false,
  prepare({ path, content }, caller) {
    const size = Buffer.byteLength(content);
    if (size > MAX_FILE_BYTES) {
      throw tooLarge('"content"');
    }
    if (path.endsWith("/")) {
      throw new Refusal("invalid-input", `"path" names a folder: ${path}.`, "Name a file.");
    }
    return prepareOnPath(path, caller, "edit", async (target) => {
      await writeText(target.path, content);
      return `Wrote ${counted(size, "byte")} to ${shownPath(target.root, target.path)}.`;
    });
  },
};
