import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { EXAMPLE, expect, REPOSITORY } from "../support/sandbox.ts";
import { test } from "./installation.ts";

const TSC = join(REPOSITORY, "node_modules/typescript/bin/tsc");

// tsc compiles it to an `import` as a .mts file, and to a `require` as a .cts file.
const CONSUMER = `
import { type PluginManifest, pluginSignaturePayload, validatePluginManifest } from "plugseal";

const result = validatePluginManifest(${JSON.stringify(readFileSync(join(EXAMPLE, "plugin.json"), "utf8"))});
if (result.valid) {
  const manifest: PluginManifest = result.manifest;
  // @ts-expect-error It would pass if the types were missing.
  const id: number = manifest.id;
  console.log(id, pluginSignaturePayload(manifest).length > 0, validatePluginManifest("{}").valid);
}
`;

test("the SDK is typed, and runs from ESM and CommonJS", ({ installation, sandbox }) => {
  const cwd = sandbox.write("consumer", { "esm.mts": CONSUMER, "common.cts": CONSUMER });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(installation.folder, join(cwd, "node_modules/plugseal"), "junction");

  function node(...args: string[]): string {
    const options = { cwd, env: sandbox.env, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  node(TSC, "--strict", "--module", "node16", "--skipLibCheck", "false", "esm.mts", "common.cts");
  expect(node("esm.mjs")).toBe("release-review true false\n");
  expect(node("common.cjs")).toBe("release-review true false\n");
});

test("the package holds its licences, and no test or source", ({ installation: { folder } }) => {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => !path.startsWith("node_modules"));
  expect(paths.filter((path) => !path.includes("/")).sort()).toEqual([
    "LICENSE",
    "README.md",
    "builtin",
    "dist",
    "examples",
    "package.json",
    "plugin-manifest.schema.json",
  ]);
  const junk = /\.(test|spec)\.|\.sources\.json$|\.map$|node_modules/;
  expect(paths.filter((path) => junk.test(path))).toEqual([]);

  const notices = readFileSync(join(folder, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["react", "commander", "effect", "@fontsource-variable/inter"]) {
    expect(notices).toContain(`\n${name} `);
  }
});
