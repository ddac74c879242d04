import { expect, test } from "vitest";
import { skillMatcher } from "./skill-matcher.ts";

const match = skillMatcher([
  {
    name: "regression-tests",
    description: "Use when a bug needs a test that fails without its fix.",
  },
  {
    name: "meeting-minutes",
    description: "Use when you have notes or a transcript, and want decisions and owners.",
    examples: ["Summarise the call from this morning."],
  },
  { name: "ledger", description: "核对两份表格，找出金额差异。" },
  { name: "honyaku", description: "技術文書を日本語に翻訳します。" },
]);

test.each([
  ["I am testing a fix for this bug", ["regression-tests"]],
  ["ＭＥＥＴＩＮＧＳ", ["meeting-minutes"]],
  ["summarise this transcript", ["meeting-minutes"]],
  ["帮我核对一下这两个表格的金额", ["ledger"]],
  ["この文書を翻訳して", ["honyaku"]],
])("%s suggests %j", (task, names) => {
  expect(match(task).map(({ name }) => name)).toEqual(names);
});

test.each([
  "",
  "?!",
  "asdf qwerty",
  "can you use this when you have it",
  "my notes",
  "call this morning",
  "今天天气很好",
])("%j suggests nothing", (task) => {
  expect(match(task)).toEqual([]);
});
