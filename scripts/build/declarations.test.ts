import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, mergeConfig } from "vite";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../../electron/testing/scratch.ts";
import { ROOT } from "../paths.ts";
import { writeSdkDeclarations } from "./declarations.ts";
import { targets } from "./targets.ts";

const CONSUMER = `
import { type PluginManifest, pluginSignaturePayload, validatePluginManifest } from "plugseal";

const manifest: PluginManifest = {
  manifestVersion: 1, id: "notes", name: "Notes", version: "1.0.0", description: "Drafts notes.",
  instructions: "Prefer short entries.",
};
// @ts-expect-error The types are real, not "any".
const wrong: PluginManifest = { ...manifest, permissions: ["everything"] };

console.log(
  validatePluginManifest(manifest).valid,
  validatePluginManifest(wrong).valid,
  String.fromCharCode(...pluginSignaturePayload(manifest)).slice(0, 15),
);
`;

test("a project with no other package compiles and runs against the SDK, as ESM and CJS", async () => {
  const project = writeFiles(scratchFolder(), {
    "node_modules/plugseal/package.json": readFileSync(join(ROOT, "package.json")),
    "tsconfig.json": '{ "compilerOptions": { "strict": true, "module": "node16", "types": [] } }',
    "consumer.mts": CONSUMER,
    "consumer.cts": CONSUMER,
  });
  const outDir = join(project, "node_modules/plugseal/dist/sdk");
  for (const bundle of targets.sdk.bundles()) {
    await build(mergeConfig(bundle, { build: { outDir } }));
  }
  writeSdkDeclarations(outDir);
  const node = (script) =>
    spawnSync(process.execPath, [script], { cwd: project, encoding: "utf8" });

  expect(node(join(ROOT, "node_modules/typescript/bin/tsc"))).toMatchObject({
    status: 0,
    stdout: "",
  });
  for (const script of ["consumer.mjs", "consumer.cjs"]) {
    expect(node(script)).toMatchObject({ stdout: 'true false {"description":\n', stderr: "" });
  }
});
