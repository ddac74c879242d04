// Adds a tool that counts the words of a file.
import { Plugin, Tool } from "@codeworksh/plugin";
import { SandboxIO } from "@codeworksh/plugin/sandbox";
import { Effect, Schema } from "effect";

interface Options {
  /** Words shorter than this are not counted. */
  minLength?: number;
}

function countWords(text: string, minLength: number): number {
  return text.split(/\s+/).filter((word) => word.length >= minLength).length;
}

export default Plugin.define({
  id: "example.tool.word-count",
  kind: "tool",
  setup: (ctx, { minLength = 1 }: Options) =>
    Effect.gen(function* () {
      const files = yield* SandboxIO.FileSystem;
      const tool = Tool.make({
        name: "count_words",
        description: "Count the words of a text file.",
        promptSnippet: "Count the words of a file",
        parameters: Schema.Struct({ path: Schema.String }),
        success: Schema.Struct({ words: Schema.Number }),
        handler: ({ path }) =>
          Effect.map(files.readFile(path), (text) => ({ words: countWords(text, minLength) })),
      });
      ctx.plugin.tools.add(Tool.register(tool));
    }),
});
