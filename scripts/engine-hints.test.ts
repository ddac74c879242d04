import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./paths.ts";

const ENGINE = join(ROOT, "electron/engine");

/** Texts that are no hints: a script's message, a JSON Schema, and words that a specification fixes. */
const NO_HINTS = [
  ["delivery/launcher.ts", "Plugseal could not run."],
  ["formats/codeagent/manifest-schema.ts", ""],
  ["trust/policy/admission.ts", '["plugseal", "plugin", unpinned.action'],
];

const COMMAND = /\bplugseal (?!server\b|key id\b)[a-z$-]|\["plugseal",/;
const COMMENT = /^\s*(\/\/|\/?\*)/;

function commandsIn(file, text) {
  return text
    .split("\n")
    .filter((line) => COMMAND.test(line) && !COMMENT.test(line))
    .filter((line) => !NO_HINTS.some(([path, words]) => path === file && line.includes(words)))
    .map((line) => `${file}: ${line.trim()}`);
}

test("the engine names a command through `suggest`, and never in prose", () => {
  const files = readdirSync(ENGINE, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"));
  expect(files).toContain("trust/approved.ts");
  expect(
    files.flatMap((file) => commandsIn(file, readFileSync(join(ENGINE, file), "utf8"))),
  ).toEqual([]);
});

test.each(['"Run `plugseal sync`."', 'commandLine(["plugseal", "sync"])'])(
  "%s is found",
  (line) => {
    expect(commandsIn("api/a.ts", line)).toHaveLength(1);
  },
);
