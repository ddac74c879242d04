import { quoteWord } from "./command-line.ts";
import type { LocalTool } from "./local-tool.ts";

const INTERPRETERS: Record<LocalTool["runtime"], string[]> = {
  executable: [],
  python: ["python3"],
  node: ["node"],
};

/** What a tool runs, with `<name>` for each input. Literal text that looks like one is quoted. */
export function templateLine({ runtime, entry, argv }: LocalTool): string {
  const words = argv.map((each) =>
    typeof each === "string" ? quoteWord(each) : `<${each.input}>`,
  );
  return [...INTERPRETERS[runtime], quoteWord(entry), ...words].join(" ");
}
