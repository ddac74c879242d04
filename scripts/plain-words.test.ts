import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./paths.ts";

const COMMENT = /^\s*(\/\/|\/?\*)/;
// The word beside another one, in a string or between tags. Code has punctuation around it.
const IN_PROSE =
  /(?:["`>]|^ *(?=[A-Z]\w* [a-z]))(?:(?:[^"`<>{}=()]|\$\{[^}]*\})* )?(?<![-\w])(?:(?<= )boundar(?:y|ies)(?:[.?:!]?["`<]| [a-z]+ [a-z]|$)|Boundar(?:y|ies)(?:["<]| [a-z]))|"boundary", "boundaries"/;
// These speak to a model, of the marks around a plugin's text.
const FOR_MODELS = /untrusted-plugin/;

function prose(text) {
  return text
    .split("\n")
    .filter((line) => !COMMENT.test(line) && !FOR_MODELS.test(line) && IN_PROSE.test(line));
}

test("what people read says hook, server or part, and never boundary", () => {
  const files = ["electron", "renderer", "shared"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)),
  );
  const sources = files.filter((file) => /(?<!\.test)\.tsx?$/.test(file));
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.flatMap((file) => prose(readFileSync(join(ROOT, file), "utf8")))).toEqual([]);
});

test.each([
  'suggest("See its boundaries.", "show")',
  '{ label: "Boundary approved" }',
  "<p>Each boundary has a tick.</p>",
  'count(total, "boundary", "boundaries")',
])("%s is found", (line) => {
  expect(prose(line)).toHaveLength(1);
});
