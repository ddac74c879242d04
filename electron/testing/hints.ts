import { expect } from "vitest";
import { type Hint, hintText } from "../../shared/hint.ts";

/** Matches a hint by its text, with its commands. */
export function hintWith(words: string | RegExp) {
  return expect.toSatisfy(
    (hint: Hint) =>
      typeof words === "string" ? hintText(hint).includes(words) : words.test(hintText(hint)),
    `a hint with ${words}`,
  );
}
