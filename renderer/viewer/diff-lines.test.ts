import { expect, test } from "vitest";
import { differsOnlyInLineEndings, diffLines } from "./diff-lines.ts";

const removed = (text) => ({ change: "removed", text });
const added = (text) => ({ change: "added", text });
const same = (text) => ({ change: "same", text });

function emphasised(hunk) {
  return diffLines([hunk]).map(
    ({ text, emphasis }) => emphasis && text.slice(emphasis.start, emphasis.end),
  );
}

test("marks the words that differ in a replaced line", () => {
  expect(emphasised([removed("Never push to main"), added("Always push to main")])).toEqual([
    "Never ",
    "Always ",
  ]);
  expect(emphasised([removed("a a b"), added("a a a b")])).toEqual(["", "a "]);
});

test("marks only the carriage return when that is all that differs", () => {
  expect(emphasised([removed("one two"), added("one two\r")])).toEqual(["", "\r"]);
});

test("does not pair lines across an unchanged one", () => {
  const hunk = [removed("one two"), same("x"), added("one three")];
  expect(emphasised(hunk)).toEqual([undefined, undefined, undefined]);
});

test("puts a gap between hunks only", () => {
  const changes = diffLines([[added("a")], [removed("b")]]).map(({ change }) => change);
  expect(changes).toEqual(["added", "gap", "removed"]);
});

test("tells a change of line endings from an edit or a moved line", () => {
  expect(differsOnlyInLineEndings([[removed("a"), added("a\r"), same("b")]])).toBe(true);
  expect(differsOnlyInLineEndings([[removed("a"), added("b\r")]])).toBe(false);
  expect(differsOnlyInLineEndings([[removed("a"), same("b"), added("a")]])).toBe(false);
  expect(
    differsOnlyInLineEndings([
      [removed("a"), same("b")],
      [same("b"), added("a")],
    ]),
  ).toBe(false);
});
