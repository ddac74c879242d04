import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFolder } from "../testing/scratch.ts";
import { codeCachePath, requirePrecompiled } from "./precompiled.ts";

test("a bundle and its chunks load once each, whatever is in their caches", () => {
  const folder = packageFolder("cli", {
    "main.cjs":
      'exports.sep = require("node:path").posix.sep; exports.load = () => require("./chunk.cjs");',
    "chunk.cjs": 'module.exports = { main: require("./main.cjs") };',
  });
  writeFileSync(codeCachePath(join(folder, "chunk.cjs")), "not a cache");
  const main = requirePrecompiled(join(folder, "main.cjs"));
  expect(main.sep).toBe("/");
  expect(main.load().main).toBe(main);
  expect(main.load()).toBe(main.load());
});
