import { expect, test } from "vitest";
import { snapshotOf } from "../../../testing/scratch.ts";
import { isExecutableCode } from "./executable.ts";

const PNG = Buffer.from("89504e470d0a1a0a0000", "hex");
const ELF = Buffer.from("7f454c460201010000", "hex");

function isCode(path, content, executables = []) {
  return isExecutableCode(snapshotOf({ [path]: content }, executables).files.get(path));
}

test.each([
  ["run", "#!/bin/sh\n"],
  ["run", "\ufeff#!/bin/sh\n"],
  ["Setup.PS1", "dir"],
  ["cache.pyc", Buffer.from("a70d0d0a0000", "hex")],
  ["logo.png", ELF],
  ["logo.so", PNG],
])("%s is code", (path, content) => {
  expect(isCode(path, content)).toBe(true);
});

test.each([
  ["notes.md", "# Notes"],
  ["empty", ""],
  ["logo.PNG", PNG],
  ["font.woff2", Buffer.from("774f463200010000", "hex")],
])("%s is code only with an execute bit", (path, content) => {
  expect(isCode(path, content)).toBe(false);
  expect(isCode(path, content, [path])).toBe(true);
});
