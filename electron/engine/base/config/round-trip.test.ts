import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { expect, test } from "vitest";
import { dropEntry, inspectEntry, putEntry } from "./entry.ts";
import { parseToml } from "./toml-outline.ts";

const RUNS = { seed: 5, numRuns: 300 };

const words = fc
  .array(
    fc.constantFrom(
      "a",
      '"',
      "'''",
      "\\",
      "\n",
      "\r\n",
      "$&",
      "//",
      "#",
      "}",
      "[x]",
      "é😀",
      "\x7f",
    ),
    { maxLength: 5 },
  )
  .map((parts) => parts.join(""));
const value = fc.record({
  command: words,
  args: fc.array(words),
  env: fc.dictionary(words, words),
});

const gap = fc
  .array(fc.constantFrom(" ", "\t", "\n", "\n  ", "/* a, } */", "// b, ]\n"), { maxLength: 3 })
  .map((parts) => parts.join(""));

function container(open, close, members) {
  const padded = members.map((member) => fc.tuple(gap, member, gap).map((each) => each.join("")));
  return fc
    .tuple(
      fc.tuple(...padded).chain((all) => fc.shuffledSubarray(all)),
      fc.boolean(),
      gap,
    )
    .map(([chosen, trails, last]) => {
      const comma = trails && chosen.length > 0 ? "," : "";
      return open + chosen.join(",") + comma + last + close;
    });
}

function object(fields) {
  const members = Object.entries(fields).map(([name, inner]) =>
    inner.map((text) => `"${name}": ${text}`),
  );
  return container("{", "}", members);
}

const literal = fc.constantFrom("1.50", '"\\u0041"', "null", "{ }");
const jsonRoot = object({
  other: literal,
  servers: object({ one: literal, two: literal }),
  hooks: object({ Stop: container("[", "]", [literal, literal]) }),
});
const jsonText = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(gap, jsonRoot, gap).map((parts) => parts.join("")) },
  { weight: 1, arbitrary: gap },
);

function linesOf(...lines) {
  return fc
    .tuple(fc.subarray(lines), fc.constantFrom("", "\n", "\n\n"))
    .map(([chosen, ending]) => chosen.join("\n") + ending);
}

const tomlText = linesOf(
  "# Mine",
  'note = """\n[servers.a]\n"""',
  "since = 2020-01-01T00:00:00Z\nbig = 9007199254740993",
  "",
  "[servers]",
  "  [servers.other] # Keep\n  args = [\n    1, # One\n  ]",
  "",
  "[[list]]",
  "# Last",
);
const plainText = linesOf("# Title", "", "Text  ", "  ", "Other ending\r", "<!-- note -->");

function asSaved(text) {
  const saved = fc.tuple(text, fc.boolean(), fc.boolean()).map(([body, bom, crlf]) => {
    return (bom ? "\ufeff" : "") + (crlf ? body.replaceAll("\n", "\r\n") : body);
  });
  return fc.option(saved, { nil: undefined, freq: 10 });
}

function tomlEntry(name) {
  return value.map((each) => ({ type: "toml-table", path: ["servers", name], value: each }));
}

function keyEntry(...path) {
  return value.map((each) => ({ type: "json-key", path, value: each }));
}

function itemEntry(event, id) {
  return words.map((each) => ({ type: "json-item", path: ["hooks", event], value: { id, each } }));
}

function blockEntry(name, comment) {
  return words.map((text) => ({ type: "text-block", name, text, comment }));
}

const kinds = {
  JSON: {
    text: jsonText,
    entries: [
      keyEntry("servers", "a"),
      keyEntry("servers", 'b"'),
      keyEntry("top"),
      itemEntry("Stop", 1),
      itemEntry("Stop", 2),
      itemEntry("Start", 3),
    ],
    parse: (text) => parseJsonc(text, [], { allowTrailingComma: true }),
  },
  TOML: {
    text: tomlText,
    entries: [
      ...["a", "a.b", 'c"]'].map(tomlEntry),
      words.map((each) => ({ type: "toml-key", path: ["advice"], value: each })),
    ],
    parse: parseToml,
  },
  text: {
    text: plainText,
    entries: [blockEntry("a", "html"), blockEntry("a b", "html"), blockEntry("c", "hash")],
  },
};

function expectReadable(parse, text, { type, path, value: written }) {
  const found = path.reduce((inner, step) => inner[step], parse(text.replace(/^\ufeff/, "")));
  expect(type === "json-item" ? found.at(-1) : found).toEqual(written);
}

test.each(Object.entries(kinds))(
  "%s: entries put and dropped in any order leave the file as it was",
  (_name, { text: original, entries, parse }) => {
    const toggles = fc.array(fc.nat(entries.length - 1), { minLength: 1, maxLength: 10 });
    const property = fc.property(asSaved(original), fc.tuple(...entries), toggles, (...run) => {
      const [before, chosen, steps] = run;
      const receipts = new Map();
      let text = before;

      function toggle(index) {
        const entry = { file: "config", ...chosen[index] };
        const own = receipts.get(index);
        receipts.delete(index);
        const others = [...receipts.values()];
        if (own === undefined) {
          const put = putEntry(text, entry, undefined, others);
          text = put.text;
          receipts.set(index, JSON.parse(JSON.stringify(put.receipt)));
          if (parse !== undefined) {
            expectReadable(parse, text, entry);
          }
        } else {
          text = dropEntry(text, own, others);
          expect(inspectEntry(text, entry, own)).toBe("absent");
        }
        for (const receipt of receipts.values()) {
          expect(inspectEntry(text, receipt.entry, receipt)).toBe("ours");
        }
      }

      steps.forEach(toggle);
      [...receipts.keys()].forEach(toggle);
      expect(text).toBe(before);
    });
    fc.assert(property, RUNS);
  },
  30_000,
);
