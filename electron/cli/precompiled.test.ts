import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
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

test("another Node keeps its own code in a home that exists, and never for a changed bundle", () => {
  const home = process.env.PLUGSEAL_HOME;
  const bundle = join(packageFolder("cli", { "run-x.cjs": "" }), "run-x.cjs");
  const kept = () => readdirSync(join(home, "cache/code"));
  const load = () => {
    delete createRequire(import.meta.url).cache[bundle];
    return requirePrecompiled(bundle).word();
  };
  const write = (word) =>
    writeFileSync(bundle, `exports.word = () => "${word}";${" ".repeat(20_000)}`);

  write("one");
  expect(load()).toBe("one");
  expect(existsSync(home)).toBe(false);

  mkdirSync(home);
  expect([load(), load()]).toEqual(["one", "one"]);
  expect(kept()).toHaveLength(1);

  write("two");
  expect(load()).toBe("two");
  expect(kept()).toHaveLength(2);
});
