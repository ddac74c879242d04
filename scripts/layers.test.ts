import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { FORMATS } from "../electron/engine/formats/table.ts";
import { scratchFolder, writeFiles } from "../electron/testing/scratch.ts";
import { ROOT } from "./paths.ts";

const BIOME = join(ROOT, "node_modules/@biomejs/biome/bin/biome");

function layerViolations(file, specifier) {
  const folder = writeFiles(scratchFolder(), {
    "biome.json": readFileSync(join(ROOT, "biome.json")),
    ".gitignore": "dist/\n",
    [file]: `import { thing } from "${specifier}";\n\nconsole.log(thing);\n`,
  });
  const { stdout } = spawnSync(process.execPath, [BIOME, "lint", "--reporter=json", file], {
    cwd: folder,
    encoding: "utf8",
  });
  return JSON.parse(stdout).diagnostics.filter(({ category }) =>
    /noRestrictedImports|noNodejsModules/.test(category),
  );
}

test.each([
  ["shared/a.ts", "node:fs"],
  ["shared/a.ts", "electron"],
  ["shared/a.ts", "../electron/engine/b.ts"],
  ["shared/a.ts", "../renderer/b.ts"],
  ["renderer/ui/a.tsx", "node:path"],
  ["renderer/ui/a.tsx", "electron"],
  ["renderer/ui/a.tsx", "electron/renderer"],
  ["renderer/ui/a.tsx", "../../electron/engine/b.ts"],
  ["electron/engine/trust/a.ts", "electron"],
  ["electron/engine/trust/a.ts", "../../app/b.ts"],
  ["electron/engine/trust/a.ts", "../../cli/commands/b.ts"],
  ["electron/engine/trust/a.ts", "../../testing/scratch.ts"],
  ["electron/sdk.ts", "electron"],
  ["electron/sdk.ts", "./cli/b.ts"],
  ["electron/cli/a.ts", "electron"],
  ["electron/cli/a.ts", "../app/b.ts"],
  ["electron/cli/a.ts", "../testing/scratch.ts"],
  ["electron/app/a.ts", "../cli/b.ts"],
  ["electron/app/a.ts", "../../renderer/b.ts"],
  ["electron/app/a.ts", "../testing/scratch.ts"],
])("%s may not import %s", (file, specifier) => {
  expect(layerViolations(file, specifier)).not.toEqual([]);
});

test.each([
  ["renderer/ui/a.tsx", "../../shared/b.ts"],
  ["renderer/a.tsx", "./app/b.tsx"],
  ["electron/app/a.ts", "electron"],
  ["electron/cli/a.ts", "../engine/b.ts"],
  ["electron/engine/a.ts", "node:fs"],
  ["electron/engine/a.test.ts", "../testing/scratch.ts"],
])("%s may import %s", (file, specifier) => {
  expect(layerViolations(file, specifier)).toEqual([]);
});

const ANY_FORMAT = FORMATS.map(({ id }) => id).join("|");
// "skill", "claude" and "codex" also name a kind and two agents.
const ONLY_A_FORMAT = ANY_FORMAT.replace(/(skill|claude|codex)\|/g, "");
const FORMAT_CHECK = new RegExp(
  [
    String.raw`\bformat(\.id)? [!=]== "(${ANY_FORMAT})"`,
    `([!=]==|case) "(${ONLY_A_FORMAT})"`,
    String.raw`"[./]+(engine/)?formats/[\w-]+/`,
  ].join("|"),
);

// The SDK is the CodeAgent format's own validator.
const MAY_KNOW_FORMATS = /^electron\/(engine\/formats\/|testing\/|sdk\.ts)|\.test\.tsx?$/;

test.each([
  ['if (format.id !== "dalo") {', true],
  ['draft.format === "skill" &&', true],
  ['case "cortex":', true],
  ['import { a } from "../../engine/formats/dalo/b.ts";', true],
  ['await import("../formats/codework/b.ts");', true],
  ['kind === "skill" || agent === "claude"', false],
  ['import { a } from "../formats/table.ts";', false],
])("%s is a format check: %s", (line, expected) => {
  expect(FORMAT_CHECK.test(line)).toBe(expected);
});

test("nothing outside formats/ compares a format's id or imports its reader", () => {
  const sources = ["electron", "renderer", "shared"]
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path)),
    )
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => /\.tsx?$/.test(path) && !MAY_KNOW_FORMATS.test(path));
  expect(sources).toContain("electron/engine/api/decisions/import.ts");
  const checking = sources.filter((path) =>
    FORMAT_CHECK.test(readFileSync(join(ROOT, path), "utf8")),
  );
  expect(checking).toEqual([]);
});
