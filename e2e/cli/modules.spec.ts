import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { approveBoundaries, test, writeRules } from "../support/gateway.ts";
import { install } from "../support/packages.ts";
import { CLI, expect, REPOSITORY } from "../support/sandbox.ts";

const COUNT = "word-count__count_words";

const GUARD = {
  "plugin.toml": `plugin = { id = "guard", name = "Guard", version = "1.0.0" }
runtime = { kind = "node", entrypoint = "plugin.mjs" }
hooks = [{ hook_type = "tool_execute_before", function = "before", pattern = "read" }]`,
  "plugin.mjs": `const denial = { decision: "deny", reason: "Not that." };
const before = ({ args }) => ({ data: args.path === "private.txt" ? denial : {} });
export default { protocol: 1, init() {}, shutdown() {}, hooks: { before } };`,
};

test("a module's tool and prompt reach a client and `run`, under rules and hooks", async ({
  sandbox,
  serve,
}) => {
  for (const id of ["word-count", "house-style"]) {
    await install(sandbox, join(REPOSITORY, "examples/codework", `${id}.ts`));
    await approveBoundaries(sandbox, id);
  }
  sandbox.write(sandbox.project, { "notes.txt": "one two three", "private.txt": "four" });
  await install(sandbox, sandbox.write("guard", GUARD));
  await approveBoundaries(sandbox, "guard");

  const run = ["run", "word-count", "--tool", "count_words", "--input", '{"path":"notes.txt"}'];
  const { json, stderr } = await sandbox.cli(...run, "--json");
  expect([json.result.content[0].text, stderr]).toEqual(['{"words":3}', ""]);
  const electron = createRequire(import.meta.url)("electron");
  const env = { ...sandbox.env, ELECTRON_RUN_AS_NODE: "1" };
  const inElectron = execFileSync(electron, [CLI, ...run], { cwd: sandbox.project, env });
  expect(String(inElectron).trim()).toBe('{"words":3}');

  writeRules(sandbox, '[permission]\nread = "ask"\n');
  for (const generation of ["old", "new"] as const) {
    const asked: string[] = [];
    const answer = (question: string) => asked.push(question) > 0;
    const { client, call, toolNames } = await serve({ generation, answer });
    const { contents } = await client.readResource({ uri: "plugseal://prompt" });
    expect(contents[0].text).toMatch(/^<untrusted-plugin[\s\S]+- Keep lines within 100/);
    expect(await toolNames()).toContain(COUNT);

    expect(await call(COUNT, { path: "notes.txt" })).toEqual({
      text: '{"words":3}',
      isError: false,
    });
    // Once for the call, and once for the file that it reads.
    expect(asked).toHaveLength(2);
    expect((await call(COUNT, { path: "private.txt" })).text).toContain("Not that.");
  }
});
