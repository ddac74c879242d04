import fc from "fast-check";
import { expect, test } from "vitest";
import { LOG_LINE_LENGTH, LOG_LINES } from "./limits.ts";
import { splitLines } from "./lines.ts";
import { ServerLog } from "./log.ts";
import { Redactor } from "./redact.ts";

const RUNS = { seed: 4, numRuns: 300 };
const TOKEN = "tok-4f9a/Zq+81";

const secrets = fc
  .string({ unit: fc.constantFrom(..."XYZ019-_ /+=&%\"\\'(é😀"), minLength: 6, maxLength: 40 })
  .map((middle) => `K${middle}Q`);
const filler = fc.string({ unit: fc.constantFrom(..."abc ,:"), maxLength: 20 });
const cuts = fc.array(fc.nat(90), { maxLength: 8 });

function cutUp(text: string, places: number[]) {
  const edges = [0, ...places.toSorted((one, other) => one - other), Infinity];
  return edges.slice(1).map((end, index) => text.slice(edges[index], end));
}

function logOf(secret: string, chunks: string[]) {
  const log = new ServerLog(new Redactor([secret]));
  const splitter = splitLines(LOG_LINE_LENGTH, (line, isWhole) => log.add(line, isWhole));
  for (const chunk of chunks) {
    splitter.write(chunk);
  }
  splitter.flush();
  return log.lines();
}

test("a secret goes in each of its spellings, and the text around it stays", () => {
  const spellings = fc.constantFrom<(secret: string) => string>(
    (secret) => secret,
    (secret) => JSON.stringify(secret).slice(1, -1),
    (secret) => JSON.stringify(JSON.stringify(secret)).slice(3, -3),
    (secret) => encodeURIComponent(secret),
    (secret) => new URLSearchParams({ a: secret }).toString().slice(2),
    (secret) => Buffer.from(secret).toString("base64"),
    (secret) => Buffer.from(secret).toString("base64url"),
  );
  const property = fc.property(secrets, spellings, filler, filler, (secret, spell, left, right) => {
    const redacted = new Redactor([secret]).text(left + spell(secret) + right);
    expect(redacted).toBe(`${left}[redacted]${right}`);
  });
  fc.assert(property, RUNS);
});

test("a secret goes from the middle of other base64", () => {
  const property = fc.property(secrets, filler, filler, (secret, left, right) => {
    const redacted = new Redactor([secret]).text(
      Buffer.from(left + secret + right).toString("base64"),
    );
    const room = Math.ceil(((left.length + right.length) * 4) / 3) + 6;
    expect(redacted.replace("[redacted]", "").length).toBeLessThanOrEqual(room);
  });
  fc.assert(property, RUNS);
});

test("no way of cutting text into blocks or chunks lets a piece of a secret through", () => {
  const property = fc.property(secrets, filler, filler, cuts, (secret, left, right, places) => {
    const pieces = cutUp(`${left}${secret}${right}.`, places);
    const content = pieces.map((text) => ({ type: "text" as const, text }));
    const blocks = new Redactor([secret]).result({ content }).content as typeof content;
    const joined = blocks.map((block) => block.text).join("");
    expect(joined.replaceAll("[redacted]", "")).toBe(`${left}${right}.`);
    expect(logOf(secret, pieces)).toEqual([`${left}[redacted]${right}.`]);
  });
  fc.assert(property, RUNS);
});

test("keys, numbers and binary blocks are covered", () => {
  const redactor = new Redactor([TOKEN, "8675309"]);
  const picture = { type: "image", mimeType: "image/png", data: btoa("harmless") } as const;
  const result = redactor.result({
    content: [picture, { ...picture, data: btoa(`x${TOKEN}`) }],
    structuredContent: { [TOKEN]: [{ pin: 8675309, count: 3, none: null }] },
  });
  expect(result).toEqual({
    content: [picture, { type: "text", text: "[redacted]" }],
    structuredContent: { "[redacted]": [{ pin: "[redacted]", count: 3, none: null }] },
  });
});

test("secrets that overlap both go", () => {
  expect(new Redactor(["abcdef", "defghi"]).text("-abcdefghi-")).toBe("-[redacted]-");
});

test("a switch such as 1 or on is not treated as a secret", () => {
  expect(new Redactor(["1", "on", ""]).text("1 connection")).toBe("1 connection");
});

test("the log hides a key of several lines, and a secret that is cut short", () => {
  const key = "first-line\r\nsecond-line";
  expect(logOf(key, [`key: ${key}\n`])).toEqual(["key: [redacted]", "[redacted]"]);
  expect(logOf(TOKEN, [`died at ${TOKEN.slice(0, 9)}`])).toEqual(["died at [redacted]"]);
  const padding = "x".repeat(LOG_LINE_LENGTH - 8);
  expect(logOf(TOKEN, [padding, TOKEN, "\nnext\n"])).toEqual([`${padding}[redacted]`, "next"]);
});

test("the log keeps its last lines", () => {
  const lines = Array.from({ length: LOG_LINES + 5 }, (_, index) => `line ${index}`);
  expect(logOf(TOKEN, [lines.join("\n")])).toEqual(lines.slice(5));
});

test.each(["abc", "pw", "7", "a/b", " x9 ", "!?"])(
  "the short secret %j is hidden as a word",
  (value) => {
    const secret = value.trim();
    const redactor = new Redactor([value]);
    for (const form of [secret, encodeURIComponent(secret), btoa(secret)]) {
      for (const [before, after] of [
        ["", ""],
        ["TOKEN=", "\n"],
        ["user:", "@host"],
        ["\\n", "\\n"],
        ["%3A", "%40"],
      ]) {
        expect(redactor.text(before + form + after)).toBe(`${before}[redacted]${after}`);
      }
    }
    expect(logOf(value, [`using ${secret}\n`])).toEqual(["using [redacted]"]);
    expect(redactor.text(`z${secret}z`)).toBe(`z${secret}z`);
  },
);

test("a short secret breaks no tool's name, schema, picture or count", () => {
  const redactor = new Redactor(["id", "2", "png", "123"]);
  const inputSchema = { properties: { id: { minimum: 2, enum: ["png"] } }, required: ["id"] };
  const tool = { name: "get_id", description: "Uses 123.", inputSchema };
  const shown = redactor.definition(tool);
  expect(shown).toEqual({ ...tool, description: "Uses [redacted]." });
  expect(redactor.saved([tool, shown])).toEqual([shown, shown]);

  const image = { type: "image" as const, mimeType: "image/png", data: "AA/id/AA" };
  const result = redactor.result({
    content: [image, { type: "text", text: "PIN 123" }],
    structuredContent: { id: 2, pin: 123, data: "123" },
  });
  expect(result).toEqual({
    content: [image, { type: "text", text: "PIN [redacted]" }],
    structuredContent: { id: 2, pin: "[redacted]", data: "[redacted]" },
  });
});
