import { expect, test } from "vitest";
import { inWindowWords } from "./in-window-words.ts";

test.each([
  ["Run `plugseal sync`.", "Use Sync in Agents."],
  [
    "Review and approve it: plugseal approve plugin:desk mcp:desk --global",
    "Review and approve it: use the extension's page.",
  ],
  ["It changed. Run: plugseal enable skill:a", "It changed. Use the extension's page."],
  ["See the rules with: plugseal permissions", "See the rules with the Permissions panel."],
  ["No. `plugseal show skill:a` lists both.", "No. The extension's page lists both."],
  ["Run `plugseal reviewers` to see them.", "Use the Activity panel to see them."],
  [
    "Put it back with `plugseal restore skill:a`, or forget it with `plugseal remove skill:a`.",
    "Put it back with Restore approved version, or forget it with Remove.",
  ],
  [
    "If it is yours, run: plugseal sign <folder>",
    "If it is yours, run: `plugseal sign <folder>` (in a terminal).",
  ],
  ["It starts this project's plugseal server.", "It starts this project's plugseal server."],
])("%s", (hint, expected) => {
  expect(inWindowWords(hint)).toBe(expected);
});
