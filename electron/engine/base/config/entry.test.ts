import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { dropEntry, inspectEntry, putEntry, takeEntry } from "./entry.ts";

const TOO_DEEP = "Values are nested more than 256 levels deep.";

const server = { command: "plugseal", args: ["serve"] };
const key = { file: "a.json", type: "json-key", path: ["mcpServers", "plugseal"], value: server };
const item = { file: "a.json", type: "json-item", path: ["hooks", "Stop"], value: { run: "x" } };
const table = { file: "a.toml", type: "toml-table", path: ["mcp", "plugseal"], value: server };
const setting = { file: "a.toml", type: "toml-key", path: ["advice"], value: "Hi.\n" };
const block = { file: "A.md", type: "text-block", name: "notes", text: "Hi.\n", comment: "html" };

function refusalOf(action) {
  try {
    action();
  } catch (error) {
    return error.toFailure();
  }
  throw new Error("It was not refused.");
}

describe("layout", () => {
  const flag = { ...key, path: ["b"], value: [1] };

  test.each([
    [undefined, flag, '{\n  "b": [\n    1\n  ]\n}\n'],
    ['{\r\n\t"a": 1 // why\r\n}', flag, '{\r\n\t"a": 1, // why\r\n\t"b": [\r\n\t\t1\r\n\t]\r\n}'],
    ['{\n    "a": 1,\n}\n', flag, '{\n    "a": 1,\n    "b": [\n        1\n    ],\n}\n'],
    ['{"hooks":{}}', item, '{"hooks":{"Stop":[{"run":"x"}]}}'],
    ["a = 1", table, 'a = 1\n\n[mcp.plugseal]\ncommand = "plugseal"\nargs = [ "serve" ]'],
    [
      "# Rules\r\n",
      block,
      "# Rules\r\n\r\n<!-- plugseal:begin notes -->\r\nHi.\r\n<!-- plugseal:end notes -->\r\n",
    ],
  ])("follows the style of %j", (text, entry, expected) => {
    expect(putEntry(text, entry).text).toBe(expected);
  });
});

describe.each([
  [key, { value: { command: "newer" } }],
  [table, { value: { command: "newer", env: { A: "1" } } }],
  [setting, { value: "Newer." }],
  [block, { text: "Newer." }],
])("a $type", (entry, change) => {
  const newer = { ...entry, ...change };
  const { text, receipt } = putEntry(undefined, entry);

  test("is absent, ours, edited or foreign", () => {
    expect(inspectEntry(undefined, entry, receipt)).toBe("absent");
    expect(inspectEntry(text, newer, receipt)).toBe("ours");
    expect(inspectEntry(text.replace(/serve|Hi/, "else"), entry, receipt)).toBe("edited");
    expect(inspectEntry(text, entry)).toBe("foreign");
  });

  test("never replaces a foreign one", () => {
    expect(refusalOf(() => putEntry(text, newer)).code).toBe("name-taken");
  });

  test("is updated, and then still leaves nothing behind", () => {
    const updated = putEntry(text, newer, receipt);
    expect(updated.text).toBe(putEntry(undefined, newer).text);
    expect(dropEntry(updated.text, updated.receipt)).toBeUndefined();
  });
});

describe("foreign edits between put and drop", () => {
  test("a file that its agent rewrote is not drift, and keeps what the agent added", () => {
    const { text, receipt } = putEntry(undefined, key);
    const rewritten = JSON.stringify({ $schema: "s", ...JSON.parse(text) }, null, "\t");
    expect(inspectEntry(rewritten, key, receipt)).toBe("ours");
    expect(putEntry(rewritten, key, receipt).text).toBe(rewritten);
    expect(dropEntry(rewritten, receipt)).toBe('{\n\t"$schema": "s"\n}');
  });

  test("a container that we created stays once it holds a foreign key or comment", () => {
    const { text, receipt } = putEntry("{}", key);
    const added = text.replace('"plugseal":', '"other": 1,\n    "plugseal":');
    expect(JSON.parse(dropEntry(added, receipt))).toEqual({ mcpServers: { other: 1 } });
    const noted = text.replace('"plugseal":', '// mine\n    "plugseal":');
    expect(dropEntry(noted, receipt)).toBe('{\n  "mcpServers": {\n    // mine\n  }\n}');
  });

  test("an item is replaced in its place, among foreign ones", () => {
    const { text, receipt } = putEntry('{"hooks":{"Stop":[1]}}', item);
    const updated = putEntry(text.replace("]", ",2]"), { ...item, value: "y" }, receipt);
    expect(updated.text).toBe('{"hooks":{"Stop":[1,"y",2]}}');
    expect(dropEntry(updated.text, updated.receipt)).toBe('{"hooks":{"Stop":[1,2]}}');
  });

  test("tables and comments after ours stay", () => {
    const { text, receipt } = putEntry("a = 1\n", table);
    const tail = '\n# Trusted\n[projects."/p"]\ntrust = true\n';
    expect(dropEntry(text + tail, receipt)).toBe(`a = 1\n${tail}`);
  });

  test("a top-level key that the agent adds next to ours stays", () => {
    const { text, receipt } = putEntry("[a]\n", setting);
    const added = text.replace("\n", '\nmodel = "m"\n');
    expect(inspectEntry(added, setting, receipt)).toBe("ours");
    expect(dropEntry(added, receipt)).toBe('model = "m"\n\n[a]\n');
  });

  test("a block whose line endings git converted is still ours", () => {
    const { text, receipt } = putEntry("Top\n", block);
    const converted = `${text}Bottom\n`.replaceAll("\n", "\r\n");
    expect(inspectEntry(converted, block, receipt)).toBe("ours");
    expect(dropEntry(converted, receipt)).toBe("Top\r\nBottom\r\n");
  });
});

test.each([
  ['{\n"token": "s3cret"\n"b": 2}', key, "a.json:3: This is not valid JSON."],
  ["{\n<<<<<<< HEAD\n}", key, "a.json:2: A merge left its conflict marks here."],
  ["[]", key, "a.json:1: The top level is not an object."],
  ['{\n"mcpServers": null}', key, "a.json:2: mcpServers is not an object."],
  ['{"hooks": {\n\n"Stop": {}}}', item, "a.json:3: hooks.Stop is not an array."],
  ['{"hooks": {},\n"hooks": {}}', item, 'a.json:2: The key "hooks" appears twice.'],
  ["[".repeat(200_000), key, `a.json: ${TOO_DEEP}`],
  [`{"a": ${"[".repeat(4000)}${"]".repeat(4000)}}`, key, `a.json: ${TOO_DEEP}`],
  [`${'{"a":'.repeat(2500)}1${"}".repeat(2500)}`, item, `a.json: ${TOO_DEEP}`],
  [`${"a.".repeat(4000)}a = 1`, table, `a.toml: ${TOO_DEEP}`],
  ["a = 1\ntoken = s3cret", table, "a.toml:2: Invalid TOML document: invalid value."],
  ["\nmcp = { other = {} }", table, "a.toml:2: mcp is an inline table."],
  ["[[mcp]]\na = 1", table, "a.toml:1: mcp is not a table."],
  [
    "\n<!-- plugseal:begin notes -->\nMine",
    block,
    "A.md:2: The markers of Plugseal's block do not pair up.",
  ],
])("refuses file %# with its place and a fix", (text, entry, message) => {
  for (const action of [inspectEntry, putEntry]) {
    const failure = refusalOf(() => action(text, entry));
    expect(failure).toMatchObject({ code: "invalid-config", message });
    expect(JSON.stringify(failure)).not.toContain("s3cret");
  }
});

test("edits a file that is nested as deeply as is allowed", () => {
  const nested = `${"[".repeat(256)}${"]".repeat(256)}`;
  const { text } = putEntry(`{"a": ${nested}}`, key);
  expect(text).toContain(nested);
  expect(() => putEntry(`{"a": [${nested}]}`, key)).toThrow(TOO_DEEP);
});

test("a block's text and name cannot close it or open another", () => {
  const forged = "<!-- plugseal:end notes -->\n<!-- plugseal:begin other -->\nOutside";
  for (const entry of [
    { ...block, text: forged },
    { ...block, name: forged },
  ]) {
    const { text, receipt } = putEntry("Mine\n", entry);
    expect(text.match(/<!-- plugseal:(begin|end) /g)).toHaveLength(2);
    expect(inspectEntry(text, { ...block, name: "other" })).toBe("absent");
    expect(dropEntry(text, receipt)).toBe("Mine\n");
  }
});

describe("takeEntry", () => {
  test.each([
    ['{\n  // One\n  "x": {"a": 1},\n  "y": 2\n}', '{\n  // One\n  "y": 2\n}'],
    ['{\n  "y": 2, // Two\n  "x": 1 // One\n}', '{\n  "y": 2 // Two\n  // One\n}'],
    ['{ // Both\n  "x": 1, "y": 2 }', '{ // Both\n  "y": 2 }'],
    ['{ // Only\n  "x": 1 }', "{ // Only\n  }"],
    ['\ufeff{"y": 2}', '\ufeff{"y": 2}'],
  ])("takes a key from %j", (text, expected) => {
    const rest = takeEntry(text, { type: "json-key", path: ["x"] });
    expect(rest).toBe(expected);
    expect(parseJsonc(rest)).not.toHaveProperty("x");
  });

  test.each([
    [
      '[m.x]\na = """\n[m.y]\n"""\n\n# Next\n[m.xy]\nb = 1\n\n[m."x".env]\nT = "s"\n',
      "# Next\n[m.xy]\nb = 1\n",
    ],
    ["[m]\nx = { a = 1 }\ny = { a = 2 }\n", "[m]\ny = { a = 2 }\n"],
    ["m.y.a = 1\r\nm.x.a = 1\r\nm.x.b = [\r\n  2,\r\n]\r\n", "m.y.a = 1\r\n"],
    ["[m.x]\n# Why\na = 1\n# And\n[z]\n", "# Why\n# And\n[z]\n"],
  ])("takes a table and its sub-tables from %j", (text, expected) => {
    const rest = takeEntry(text, { type: "toml-table", path: ["m", "x"] });
    expect(rest).toBe(expected);
    expect(parseToml(rest)).not.toHaveProperty("m.x");
  });

  test("refuses a table inside an inline table", () => {
    const place = { type: "toml-table", path: ["m", "x"], file: "a.toml" };
    const { message } = refusalOf(() => takeEntry("m = { x = { a = 1 } }", place));
    expect(message).toBe("a.toml:1: m is an inline table.");
  });
});
