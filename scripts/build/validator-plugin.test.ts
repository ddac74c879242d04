import { createRequire } from "node:module";
import { join } from "node:path";
import { build, mergeConfig } from "vite";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../electron/testing/scratch.ts";
import { nodeBundle } from "./bundles.ts";
import validate from "./testing/note-schema.ts?validator";

function expectToValidateNotes(validator) {
  expect(validator({ title: "😀😀😀", links: [{ to: 1 }, { to: 2 }] })).toBe(true);
  expect(validator({ title: "four", links: [{ to: 1 }, { to: 1 }] })).toBe(false);
  expect(validator.errors.map(({ keyword }) => keyword)).toEqual(["maxLength", "uniqueItems"]);
}

test("a validator runs under the test runner", () => {
  expectToValidateNotes(validate);
});

test("a bundled validator runs where ajv is not installed", async () => {
  const schema = join(import.meta.dirname, "testing", "note-schema.ts");
  const folder = writeFiles(scratchFolder(), {
    "entry.js": `export { default as validate } from ${JSON.stringify(`${schema}?validator`)};`,
  });
  const bundle = nodeBundle("unused", { notes: join(folder, "entry.js") });
  await build(mergeConfig(bundle, { build: { outDir: folder } }));
  expectToValidateNotes(createRequire(import.meta.url)(join(folder, "notes.cjs")).validate);
});
