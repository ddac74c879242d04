import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pluginText } from "../../../testing/modules.ts";
import { type Files, scratchFolder, snapshotOf, writeFiles } from "../../../testing/scratch.ts";
import { GuestChannel } from "../programs/guest-channel.ts";
import { checkDefinition } from "./guest/definition.ts";

function sealedCopy(files: Files) {
  const above = writeFiles(scratchFolder(), { "node_modules/stray/index.js": "", "up.js": "" });
  const hashes = [...snapshotOf(files).files.values()].map(({ path, sha256 }) => [path, sha256]);
  return { folder: writeFiles(join(above, "copy"), files), hashes: Object.fromEntries(hashes) };
}

/** Loads index.ts in the real guest, and gives what its tool `result` answers. */
async function resultOf(files: { folder: string }) {
  const nodeOptions = ["--experimental-vm-modules"];
  const channel = new GuestChannel({ bundle: "modules", nodeOptions, cwd: files.folder, log() {} });
  onTestFinished(() => channel.stop());
  const send = (request: object) => channel.request<any>(request, { timeoutMs: 30_000 });
  const surroundings = { sessionId: "s", directory: files.folder, paths: {} };
  await send({ method: "open", surroundings, builtIn: { tools: [], sections: [] } });
  await send({ method: "import", owner: "kit", files, entry: "index.ts" });
  await send({ method: "setup", owner: "kit", options: {} });
  return (await send({ method: "call", tool: "result", input: {} })).details;
}

function answering(top: string) {
  return `${top}\n${pluginText("acme.tool.kit", 'add("result", () => Effect.succeed(result));')}`;
}

test("loads ES modules, CommonJS, JSON, TypeScript and pinned dependencies", async () => {
  const files = sealedCopy({
    "package.json": JSON.stringify({ imports: { "#own": "./lib/own.mjs" } }),
    "index.ts": answering(`\uFEFF
      import { createRequire } from "node:module";
      import * as Alone from "effect/Schema";
      import { Colour, type Shape } from "./lib/typed.js";
      import data from "./data.json" with { type: "json" };
      import { own } from "#own";
      import { style } from "@acme/dual/part";
      import old, { named } from "old";
      const late = await import("./lib/" + "own.mjs");
      const required = createRequire(import.meta.url)("@acme/dual/part").style;
      const result = [Colour.Red, data.n, own(), late.own === own, style, required, named,
        await old.later(), Alone.String === Schema.String];`),
    "data.json": '\uFEFF{ "n": 2 }',
    "lib/typed.ts": "export interface Shape {}\r\nexport enum Colour { Red = 1 }\r\n",
    "lib/own.mjs": 'import { b } from "./b.mjs"; export const a = 3; export const own = () => b();',
    "lib/b.mjs": 'import { a } from "./own.mjs"; export const b = () => a;',
    "node_modules/@acme/dual/package.json": JSON.stringify({
      exports: { "./part": { import: "./a.mjs", require: "./a.cjs" } },
    }),
    "node_modules/@acme/dual/a.mjs": 'export const style = "import";',
    "node_modules/@acme/dual/a.cjs": 'exports.style = "require";',
    "node_modules/old/package.json": '{ "main": "lib" }',
    "node_modules/old/lib/index.js": `#!/usr/bin/env node
      exports.named = require("inner") + require("path").sep;
      exports.later = async () => (await import("@acme/dual/part")).style;`,
    "node_modules/old/node_modules/inner/index.js": 'module.exports = "inner";',
    "node_modules/effect/index.js": 'throw new Error("A copy of its own was loaded.");',
  });
  const expected = [1, 2, 3, true, "import", "require", "inner/", "import", true];
  expect(await resultOf(files)).toEqual(expected);
});

test("loads nothing but the hashed bytes, and refuses the rest of the SDK by name", async () => {
  const attempts = {
    'import("stray")': "stray, which is not among the approved files",
    'import("../up.js")': "not among the approved files",
    'import("./added.js")': "not among the approved files",
    'import("data:text/javascript,1")': "not among the approved files",
    'createRequire(import.meta.url)("stray")': "not among the approved files",
    'import("./edited.js")': "edited.js changed after it was approved",
    'import("./addon.node")': "addon.node is not supported",
    'import("@codeworksh/plugin/event")': "@codeworksh/plugin/event is not supported",
    'import("effect/http")': "effect/http is not supported",
    "SandboxIO.Driver": "SandboxIO.Driver is not supported",
    'Section.define("cwd")': "cwd is reserved",
  };
  const tries = Object.keys(attempts).map((code) => `async () => ${code}`);
  const files = sealedCopy({
    "index.ts": answering(`import { createRequire } from "node:module";
      const result = await Promise.all([${tries}].map((each) => each().catch(String)));`),
    "edited.js": "",
    "addon.node": "",
  });
  writeFileSync(join(files.folder, "added.js"), "");
  writeFileSync(join(files.folder, "edited.js"), "1");
  const expected = Object.values(attempts).map((words) => expect.stringContaining(words));
  expect(await resultOf(files)).toEqual(expected);
});

test("a garbage collection in the middle of an import loses no module", async () => {
  const files = sealedCopy({
    "index.ts": answering('import "./collect.cjs"; import "./collect.mjs"; const result = 1;'),
    "collect.cjs": 'require("node:v8").setFlagsFromString("--expose-gc");',
    "collect.mjs": 'import vm from "node:vm"; vm.runInNewContext("gc")();',
  });
  expect(await resultOf(files)).toBe(1);
});

test("Tool.provide gives a handler the services of a layer", async () => {
  const setup = `
    const Word = Context.Service("acme/Word");
    const definition = Tool.define({ name: "result", description: "", parameters: Schema.Struct({}), success: Schema.String });
    const tool = Tool.implement(definition, () => Effect.service(Word));
    ctx.plugin.tools.add(Tool.provide(tool, Layer.succeed(Word, "given")));`;
  const source = `import { Context, Layer } from "effect";${pluginText("acme.tool.kit", setup)}`;
  expect(await resultOf(sealedCopy({ "index.ts": source }))).toBe("given");
});

test.each([
  [{ id: "codework.tool.mine" }, "codework. is reserved"],
  [{ id: "two.parts" }, "three lower-case parts"],
  [{ kind: "daemon" }, "The kind daemon is not supported"],
  [{ events: [{}] }, "Defining events is not supported"],
  [{ setup: undefined }, "no setup function"],
])("refuses the definition %j", (fields, words) => {
  const definition = { id: "acme.tool.kit", kind: "tool", setup() {}, ...fields };
  expect(() => checkDefinition(definition)).toThrow(words);
});
