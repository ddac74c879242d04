import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./paths.ts";

const ENGINE = "electron/engine/";

/** Each may import those before it. A file at the engine's top is below them all. */
const LAYERS = [
  "base",
  "agents",
  "sources",
  "formats",
  "review",
  "state",
  "trust",
  "delivery",
  "runtime",
  "api",
];

function layerOf(path) {
  return LAYERS.indexOf(path.slice(ENGINE.length).split("/")[0]);
}

/** Types and late imports count too. */
function importsOf(file, text) {
  const specifiers = [...text.matchAll(/\b(?:from|import|require)\s*\(?\s*"(\.[^"?]+)/g)];
  return specifiers.map(([, specifier]) => posix.join(posix.dirname(file), specifier));
}

function breaches(file, text) {
  const isFrontEnd = !file.startsWith(ENGINE);
  return importsOf(file, text)
    .filter((path) => path.startsWith(ENGINE))
    .filter((path) =>
      isFrontEnd ? !path.startsWith(`${ENGINE}api/`) : layerOf(path) > layerOf(file),
    )
    .map((path) => `${file} imports ${path}`);
}

function sourcesIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .map((path) => posix.join(folder, path.replaceAll(sep, "/")))
    .filter((path) => /\.(ts|cjs)$/.test(path) && !path.endsWith(".test.ts"))
    .map((path) => [path, readFileSync(join(ROOT, path), "utf8")]);
}

test.each([
  ["electron/engine/state/a.ts", 'import { b } from "../trust/b.ts";', 1],
  ["electron/engine/state/a.ts", 'import type { B } from "../api/b.ts";', 1],
  ["electron/engine/base/files/a.ts", 'await import(\n"../../agents/b.ts");', 1],
  ["electron/engine/a.ts", 'import "./base/b.ts";', 1],
  ["electron/cli/commands/a.ts", 'import { b } from "../../engine/trust/b.ts";', 1],
  ["electron/app/a.ts", 'export { b } from "../engine/installation.ts";', 1],
  ["electron/engine/trust/a.ts", 'import b from "../state/b-schema.ts?validator";', 0],
  ["electron/app/a.ts", 'import { b } from "../engine/api/b.ts";', 0],
])("%s with %j has %i breaches", (file, text, count) => {
  expect(breaches(file, text)).toHaveLength(count);
});

test("the engine's folders are its layers", () => {
  const entries = readdirSync(join(ROOT, ENGINE), { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  expect(folders.toSorted()).toEqual(LAYERS.toSorted());
});

test("no layer imports one above it", () => {
  const sources = sourcesIn(ENGINE);
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.flatMap(([file, text]) => breaches(file, text))).toEqual([]);
});

test("the terminal and the app import only api/", () => {
  const sources = ["electron/cli", "electron/app"].flatMap(sourcesIn);
  expect(sources.length).toBeGreaterThan(50);
  expect(sources.flatMap(([file, text]) => breaches(file, text))).toEqual([]);
});

test("the terminal and the window reach a decision only through propose and commit", () => {
  const sources = ["electron/cli", "electron/app"].flatMap(sourcesIn);
  const direct = sources.filter(([file, text]) =>
    importsOf(file, text.replace(/^import type [^;]*;/gm, "")).some((path) =>
      /\/api\/(decisions\/|take-in|transact)/.test(path),
    ),
  );
  expect(direct.map(([file]) => file)).toEqual([]);
});
