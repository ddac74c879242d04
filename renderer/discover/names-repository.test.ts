import { expect, test } from "vitest";
import { namesRepository } from "./names-repository.ts";

test.each([
  "acme/tools",
  "acme/tools/skills/pdf#release/2",
  "github.com/acme/tools",
  "HTTPS://github.com/acme/tools/tree/main/my skill",
  "git@github.com:acme/tools.git",
  "npm:tidy@^1",
  "@acme/tidy",
  "git+https://git.example/tidy.git#v1::path:plugins/a",
  "npm:tools@^1",
  "@acme/tools",
])("%s is scanned", (text) => {
  expect(namesRepository(text)).toBe(true);
});

test.each(["pdf", "ci/cd skills", "topic:skills", "repo:acme/tools", "代码审查", ""])(
  "%j is searched for",
  (text) => {
    expect(namesRepository(text)).toBe(false);
  },
);
