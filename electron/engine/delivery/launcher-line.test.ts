import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeWord } from "../base/encoded-word.ts";
import { windowsLine } from "./launcher-line.ts";

const LAUNCHER = "C:\\Users\\李 雷\\.plugseal\\bin\\plugseal.cmd";

test("a usual path stays readable on Windows", () => {
  expect(windowsLine(LAUNCHER, ["hook", "-C", "D:\\Shop (1)"])).toBe(
    'C:/"Users/李 雷/.plugseal/bin/plugseal.cmd" hook -C "D:/Shop (1)"',
  );
});

test("no word holds a sign that one of the shells would act on", () => {
  const signs = fc.constantFrom("$(", "$a", "${", "`", '"', "“", "”", "%", "&", "^", "|");
  fc.assert(
    fc.property(fc.string(), signs, fc.string(), (...parts) => {
      const [, word, ...rest] = windowsLine("C:\\p.cmd", [parts.join("")]).split(" ");
      expect([word, rest]).toEqual([expect.stringMatching(/^[\w:-]+$/), []]);
      expect(decodeWord(word!)).toBe(parts.join(""));
    }),
    { seed: 1 },
  );
});

test("a home that no shell would reach is refused", () => {
  expect(() => windowsLine("C:\\$(a)\\plugseal.cmd", ["hook"])).toThrow("would act on $(");
});
