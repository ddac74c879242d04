import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { Refusal } from "../../../shared/failure.ts";
import {
  FRONTMATTER_BYTES,
  faultsAsWarnings,
  findField,
  listItems,
  readMarkdown,
} from "./frontmatter.ts";
import { parseYamlFields } from "./frontmatter-yaml.ts";

const read = (yaml) => readMarkdown("a.md", `---\n${yaml}\n---\nBody\n`);
const values = ({ fields }) => Object.fromEntries(fields.map(({ key, value }) => [key, value]));

describe("fences", () => {
  test.each([
    ["CRLF", "---\r\nname: a\r\n---\r\nBody\r\n", 2],
    ["CR", "---\rname: a\r---\rBody\r", 2],
    ["trailing spaces", "--- \t\nname: a\n---  \nBody\n", 2],
    ["comments", "--- # top\nname: a\n--- # end\nBody\n", 2],
    ["leading blank lines", "\n \n---\nname: a\n---\nBody\n", 4],
  ])("reads %s like a clean file", (_, text, line) => {
    expect(readMarkdown("a.md", text)).toMatchObject({
      fields: [{ key: "name", value: "a", line }],
      body: "Body\n",
      bodyLine: line + 2,
      faults: [],
    });
  });

  test("reads empty frontmatter, and a file that ends at its fence", () => {
    expect(readMarkdown("a.md", "---\n---\nBody")).toMatchObject({ fields: [], body: "Body" });
    expect(values(readMarkdown("a.md", "---\nname: a\n---"))).toEqual({ name: "a" });
  });

  test("an indented rule inside a value closes nothing", () => {
    expect(values(read("a: |\n  one\n  ---\n  two"))).toEqual({ a: "one\n---\ntwo\n" });
  });

  test("refuses a fence that is unclosed, or that names a language", () => {
    expect(() => readMarkdown("a.md", "\n---\nname: a\nBody")).toThrow(/a\.md:2: .*never closed/);
    expect(() => readMarkdown("a.md", "---js\n{}\n---\n")).toThrow(/more than ---/);
  });

  test("the limit counts bytes, and is allowed", () => {
    const atLimit = `a: é${"x".repeat(FRONTMATTER_BYTES - 6)}`;
    expect(read(atLimit).fields).toHaveLength(1);
    expect(() => read(`${atLimit}x`)).toThrow(expect.objectContaining({ code: "limit-exceeded" }));
  });
});

describe("values", () => {
  test("every scalar is a string", () => {
    expect(values(read("a: 1.10\nb: no\nc: null\nd:\ne: [010, { f: true }]"))).toEqual({
      a: "1.10",
      b: "no",
      c: "null",
      d: "",
      e: ["010", { f: "true" }],
    });
  });

  test("a map keeps the text that it was written as", () => {
    expect(read("a:\n  b:\n    - c\n  d: e").fields[0].text).toBe("b:\n  - c\nd: e");
  });

  test.each([
    "Use when: asked",
    "[a] [b]",
    "@Observable state",
    "`code` first",
    "*bold* start",
    "!important note",
    "{{name}}",
    '"Quoted" and more',
    "'never closed",
  ])("takes %j literally, and keeps the other keys", (value) => {
    const markdown = read(`name: "a"\nhint: ${value}\n# note\ntools:\n- read`);
    expect(values(markdown)).toEqual({ name: "a", hint: value, tools: ["read"] });
    expect(markdown.faults).toMatchObject([{ file: "a.md", field: "hint", line: 3 }]);
  });

  test("a literal value keeps its later lines", () => {
    expect(values(read("a: when: asked\nhttps://example.com\n  again\nb:c"))).toEqual({
      a: "when: asked\nhttps://example.com\n  again",
      b: "c",
    });
  });

  test("a repair finds the keys of an indented map", () => {
    expect(values(read("  a: b: c\n  d: e"))).toEqual({ a: "b: c", d: "e" });
  });

  test("text before every key is reported", () => {
    expect(read("# note\nstray\nname: a").faults).toMatchObject([{ line: 3 }]);
  });

  test("a key given twice is reported, and the last counts", () => {
    const { fields, faults } = read("name: a\nname: b\nName: c");
    expect(findField(fields, "name").value).toBe("b");
    expect(faults).toMatchObject([{ line: 3, message: expect.stringContaining("line 2") }]);
  });

  test.each(
    [
      "Read, Bash(git add:*), Edit",
      "Read Bash(git add:*) Edit",
      "\t- Read\n\t- 'Bash(git add:*)'\n\t- Edit",
      [["Read", "Bash(git add:*)"], "Edit"],
    ].map((value) => [value]),
  )("splits %j into items", (value) => {
    expect(listItems(value)).toEqual(["Read", "Bash(git add:*)", "Edit"]);
  });
});

describe("hostile YAML", () => {
  test("expands 100 aliases, and takes more literally", () => {
    const withAliases = (count) => read(`a: &a x\nb: [${"*a,".repeat(count)}]`);
    expect(withAliases(100).fields[1].value).toEqual(Array(100).fill("x"));
    expect(withAliases(101).fields[1].literal).toBe(true);
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `&a${n + 1} [*a${n}, *a${n}]`);
  test.each([
    ["an alias bomb of empty lists", `[&a0 [], ${laughs.join(", ")}]`],
    ["a cycle", "&a [*a]"],
    ["nested lists", "[".repeat(30_000) + "]".repeat(30_000)],
    ["nested maps", "{a: ".repeat(15_000).trim()],
    ["nested blocks", `\n  ${"- ".repeat(30_000)}x`],
  ])("takes %s literally", (_, value) => {
    expect(values(read(`name: a\nb: ${value}`))).toEqual({ name: "a", b: value.trim() });
  });

  test("a flood of faults becomes a few warnings and a count", () => {
    const warnings = faultsAsWarnings(read("a: b\n".repeat(5000)).faults);
    expect(warnings).toHaveLength(21);
    expect(warnings[20].message).toContain("4979");
  });
});

describe("properties", () => {
  test("what a YAML writer wrote is read back, with either line ending", () => {
    const text = fc.string({ unit: "grapheme" });
    const value = fc.oneof(text, fc.array(text));
    const maps = fc.dictionary(fc.stringMatching(/^[a-z][a-z-]{0,8}$/), value);
    fc.assert(
      fc.property(maps, fc.constantFrom("\n", "\r\n"), (map, ending) => {
        const file = `---\n${stringify(map)}---\nBody`.replaceAll("\n", ending);
        const markdown = readMarkdown("a.md", file);
        expect(values(markdown)).toEqual(map);
        expect(markdown).toMatchObject({ body: "Body", faults: [] });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  const noise = fc.constantFrom(..."a:-?[]{}&*!|>'\"#%@, \t\\", ": ", "<<");

  test("one broken value never costs the keys around it", () => {
    fc.assert(
      fc.property(fc.string({ unit: noise }), (value) => {
        const markdown = read(`first: one\nbroken: ${value}\nlast: two`);
        expect(values(markdown)).toMatchObject({ first: "one", last: "two" });
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("any text is read or refused, and nothing else is thrown", () => {
    const unit = fc.oneof(noise, fc.constantFrom("\n", "\r", "\n---", "\n...", "\n  "));
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (yaml) => {
        try {
          JSON.stringify(read(yaml));
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
        }
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

test("plain lines are read as the library reads them", () => {
  const sign = fc.constantFrom(..."aé李 :#'\"[]{},&*!|>%@`-?\\\t\u00a0\u0085\u2028\ufeff😀");
  const line = fc.array(sign, { maxLength: 6 }).map((signs) => `key: a${signs.join("")}`);
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      // A comment at the end leaves the whole text to the library.
      const source = `${lines.join("\n")}\n`;
      expect(parseYamlFields(source, 2)).toEqual(parseYamlFields(`${source}#\n`, 2));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
