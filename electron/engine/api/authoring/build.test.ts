import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { cortexFolder } from "../../../testing/cortex.ts";
import { copyExample } from "../../../testing/example.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal, skillFolder } from "../../../testing/workspace.ts";
import { buildProject } from "./build.ts";
import { scaffold } from "./scaffold.ts";
import { rebuildOnChange } from "./watch.ts";

test("a build replaces a broken one, and a failed build keeps the last", async () => {
  const folder = writeFiles(copyExample(scratchFolder(), "starter-native"), { "plugin.mjs": "" });
  const { artifact } = await buildProject(folder);
  const built = readFileSync(artifact, "utf8");
  expect(built).toContain('function greet([name = "world"]) {');

  writeFiles(folder, { "src/index.ts": '\nexport const count: number = "one";\n' });
  expect((await refusal(buildProject(folder))).problems).toMatchObject([
    { file: "src/index.ts", line: 2, message: expect.stringContaining("TS2322") },
  ]);
  writeFiles(folder, { "src/index.ts": 'import "./more.js";', "src/more.ts": "export {};" });
  expect((await refusal(buildProject(folder))).message).toMatch(/more\.js.+one file/);
  expect(readFileSync(artifact, "utf8")).toBe(built);
});

test("AssemblyScript's errors have their place, and a module must fit the manifest", async () => {
  const folder = copyExample(scratchFolder(), "starter");
  writeFiles(folder, { "src/index.ts": "\n\nexport function init(): i32 { return absent; }\n" });
  expect((await refusal(buildProject(folder))).problems).toMatchObject([
    { file: "src/index.ts", line: 3, message: "TS2304: Cannot find name 'absent'." },
  ]);

  writeFiles(folder, { "src/index.ts": 'import "./host";\n' });
  const { problems } = await refusal(buildProject(folder, { debug: true }));
  expect(problems.map(({ message }) => message)).toContain("Missing export: cmd_greet");
  expect(() => readFileSync(join(folder, "plugin.wasm"))).toThrow(/ENOENT/);
});

test("what cannot be built is told why", async () => {
  const { folder } = await scaffold(scratchFolder(), { format: "cortex", name: "fresh" });
  expect((await refusal(buildProject(folder))).hint).toMatch(/npm install .*assemblyscript$/);
  const output = join(folder, "plugin.toml");
  expect((await refusal(buildProject(folder, { output }))).message).toMatch(/ends in \.wasm/);
  expect(hintText((await refusal(buildProject(await cortexFolder()))).hint)).toMatch(
    /its own tools/,
  );
  expect((await refusal(buildProject(skillFolder("tidy")))).message).toMatch(/nothing to build/);
});

test("a burst of saves is one build, and a save during a build is not lost", async () => {
  const folder = writeFiles(scratchFolder(), { "src/index.ts": "" });
  const source = join(folder, "src/index.ts");
  const stop = new AbortController();
  const seen: string[] = [];
  const watching = rebuildOnChange(folder, 200, stop.signal, async () => {
    seen.push(readFileSync(source, "utf8"));
    writeFileSync(join(folder, "plugin.wasm"), String(seen.length));
    if (seen.length === 2) {
      appendFileSync(source, "d");
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  });
  await vi.waitFor(() => expect(seen).toEqual([""]), 20_000);
  for (const letter of "abc") {
    appendFileSync(source, letter);
  }
  await vi.waitFor(() => expect(seen).toEqual(["", "abc", "abcd"]), 20_000);
  // Long enough for the last build's own output to start another, if it could.
  await new Promise((resolve) => setTimeout(resolve, 400));
  stop.abort();
  await watching;
  expect(seen).toHaveLength(3);
});
