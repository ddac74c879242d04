import { expect, test } from "vitest";
import { blank, hintText, joinHints, jsonWithHints, suggest, suggestIn } from "./hint.ts";

const desk = { kind: "plugin", id: "desk" } as const;
const project = { personal: false, root: "/my project" };

test.each([
  ["Plain `words`: plugseal list", "Plain `words`: plugseal list"],
  [suggest("See them.", "list"), "See them: run `plugseal -C 'a b' list`."],
  [
    suggest("Approve it.", "approve", desk, "mcp:it's"),
    "Approve it: plugseal -C 'a b' approve plugin:desk 'mcp:it'\\''s'",
  ],
  [
    suggest("Set it.", "config set", desk, "<key>", blank("value")),
    "Set it: plugseal -C 'a b' config set desk '<key>' <value>",
  ],
  [suggest("Sign it.", "sign", blank("folder")), "Sign it: plugseal sign <folder>"],
  [
    suggestIn(project, "Select it.", "select", desk),
    "Select it: plugseal select desk -C '/my project'",
  ],
  [
    suggestIn({ personal: true }, "Fetch it.", "install"),
    "Fetch it: run `plugseal install --global`.",
  ],
  [suggest("Give a token.", "github-token"), "Give a token: add `--github-token-env <name>`."],
  [
    joinHints("Gone.", suggest("Restore it.", "restore", desk), undefined, "Or wait."),
    "Gone. Restore it: run `plugseal -C 'a b' restore plugin:desk`. Or wait.",
  ],
  [
    joinHints(suggest("Take it.", "install"), suggest("Or lock yours.", "lock")),
    "Take it: run `plugseal -C 'a b' install`. Or lock yours: run `plugseal -C 'a b' lock`.",
  ],
])("hint %# as text", (hint, text) => {
  expect(hintText(hint, ["-C", "a b"])).toBe(text);
});

test("a hint is stored as text, and reaches the window as data", () => {
  const hint = suggest("Enable it.", "enable", { ...desk, record: "private" } as typeof desk);
  expect(JSON.stringify({ hint })).toBe('{"hint":"Enable it: plugseal enable plugin:desk"}');
  expect(structuredClone(hint)).toEqual({
    text: "Enable it.",
    action: { command: "enable", extension: desk, words: [] },
  });
});

test("other data of the same shape is no hint", () => {
  const hint = suggest("See them.", "list");
  const written = JSON.parse(jsonWithHints([hint, structuredClone(hint)], ["--global"]));
  expect(written).toEqual([hintText(hint, ["--global"]), structuredClone(hint)]);
});
