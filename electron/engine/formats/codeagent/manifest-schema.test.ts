import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, it } from "vitest";
import { fullManifest } from "../../../testing/plugin.ts";
import { schema } from "./manifest-schema.ts";

const file = new URL("../../../../plugin-manifest.schema.json", import.meta.url);
const published = JSON.parse(readFileSync(file, "utf8"));

it("publishes the schema that Plugseal runs", () => {
  const current = JSON.parse(JSON.stringify(schema));
  expect(published, "Run: npx tsx scripts/write-schema.ts").toEqual(current);
});

it("works in a strict validator with no set-up", () => {
  const validate = new Ajv({ strict: true }).compile(published);
  expect(validate(fullManifest())).toBe(true);
  expect(validate({ ...fullManifest(), main: "index.js" })).toBe(false);
});
