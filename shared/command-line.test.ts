import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandLine } from "./command-line.ts";

test("a shown command line is one line, and means exactly its words", () => {
  const words = ["plain", "a b", "it's", "$HOME", "", "// comment\nrun('it')\t\\n", "说明"];
  const line = commandLine(["printf", "%s\\0", ...words]);
  expect(line).not.toContain("\n");
  const printed = execFileSync("bash", ["-c", line], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});
