import { describe, expect, test } from "vitest";
import { problemPlace, type Refusal } from "../../../../shared/failure.ts";
import { agentText, type DaloPlugin, daloFiles } from "../../../testing/dalo.ts";
import { type Files, snapshotOf } from "../../../testing/scratch.ts";
import { readDalo } from "./read.ts";

const MANIFEST = "plugins/demo/PLUGIN.toml";

function readFiles(files: Files, executables: string[] = []) {
  return readDalo(snapshotOf(files, executables), {
    manifestPath: MANIFEST,
    folderName: "demo",
    mode: "folder",
    strict: false,
    inPlace: false,
    placement: { sourceId: "company" },
  });
}

const read = (demo: DaloPlugin, files: Files = {}) => readFiles(daloFiles({ demo }, files));

function problems(demo: DaloPlugin, files: Files = {}) {
  try {
    read(demo, files);
  } catch (error) {
    return (error as Refusal).problems;
  }
  return [];
}

const fields = (demo: DaloPlugin, files: Files = {}) =>
  problems(demo, files).map((problem) => problem.field);

const input = (name: string, type = "string", required?: boolean) => ({ name, type, required });
const member = (ref: string, requirement: string, skill?: string) => ({
  ref,
  requirement,
  fallback: skill && { kind: "inline", skill },
});

describe("refuses", () => {
  test.each<[string, DaloPlugin]>([
    ["schema_version", { top: { schema_version: 2 } }],
    ["extra", { top: { extra: true } }],
    ["plugin.homepage", { plugin: { homepage: "x" } }],
    ["plugin.description", { plugin: { description: undefined } }],
    ["plugin.description", { plugin: { description: " " } }],
    ["plugin.description", { plugin: { description: "é".repeat(8193) } }],
    ["plugin.name", { plugin: { name: "other" } }],
    ["plugin.id", { plugin: { id: "a..b" } }],
    ["plugin.members[0].ref", { members: { "tool:x": "required" } }],
    ["plugin.members[0].ref", { members: { "skill:a:b:c": "optional" } }],
    ["plugin.members[0].ref", { members: { "skill:other:review": "required" } }],
    ["plugin.members[0].requirement", { members: { "skill:review": "recommended" } }],
    ["plugin.members", { members: { "skill:a": "required", "skill:company:a": "optional" } }],
    [
      "plugin.members[0].fallback",
      { plugin: { members: [member("skill:a", "required", "skill:a")] } },
    ],
    [
      "plugin.members[1].fallback.skill",
      {
        plugin: {
          members: [member("skill:a", "optional"), member("agent:b", "optional", "skill:a")],
        },
      },
    ],
    [
      "plugin.members[1].ref",
      { plugin: { members: [member("skill:a", "optional"), member("skill:a", "optional")] } },
    ],
    ["plugin.requires[0].ref", { requires: { "skill:review": "required" } }],
    ["plugin.requires[0].requirement", { requires: { "plugin:base": "recommended" } }],
    ["tool[1].id", { tools: [{}, {}] }],
    ["hook[1].id", { tools: [{}], hooks: [{}, {}] }],
  ])("%s of the plugin (%#)", (field, plugin) => {
    expect(fields(plugin)).toEqual([field]);
  });

  test.each<[string, Record<string, unknown>]>([
    ["schema_version", { schema_version: 2 }],
    ["shell", { shell: true }],
    ["id", { id: "Not_Kebab" }],
    ["cwd", { cwd: "project" }],
    ["entry", { entry: "../tool.mjs" }],
    ["entry", { entry: "./tool.mjs" }],
    ["entry", { entry: "/tool.mjs" }],
    ["entry", { entry: "a\\tool.mjs" }],
    ["entry", { entry: "absent.mjs" }],
    ["entry", { runtime: "executable" }],
    ["files[0]", { files: ["tool.mjs"] }],
    ["files[0]", { files: ["absent.json"] }],
    ["runtime_version", { runtime_version: "^3" }],
    ["inputs[0].name", { inputs: [input("1st")] }],
    ["inputs[1].name", { inputs: [input("a"), input("a")] }],
    ["argv[0]", { argv: [`\${input.absent}`] }],
    ["argv[0]", { argv: [`--a=\${input.a}`], inputs: [input("a")] }],
    ["argv[0]", { argv: [`\${HOME}`] }],
    ["argv", { argv: Array(1025).fill("a") }],
    ["env[0]", { env: ["lower"] }],
    ["env[0]", { env: ["PLUGSEAL_VAULT_KEY"] }],
    ["env[1]", { env: ["A", "A"] }],
    ["platforms[0]", { platforms: ["windows"] }],
  ])("%s of a tool (%#)", (field, tool) => {
    expect(fields({ tools: [tool] })).toEqual([`tool[0].${field}`]);
  });

  const bind = (name: string, field: string) => ({ bindings: [{ input: name, field }] });
  const inputs = ["string", "path", "integer"].map((type) => input(type, type, false));

  test.each<[string, Record<string, unknown>]>([
    ["schema_version", { schema_version: 2 }],
    ["tool", { tool: "absent" }],
    ["phase", { phase: "start" }],
    ["phase", { phase: "end" }],
    ["effect", { effect: "replace_output", failure_policy: "report" }],
    ["failure_policy", { effect: "observe", failure_policy: "fail_open" }],
    ["failure_policy", { effect: "add_context" }],
    ["requirement", { requirement: "recommended" }],
    ["retry", { retry: "always" }],
    ["timeout_ms", { timeout_ms: 99 }],
    ["timeout_ms", { timeout_ms: 120_001 }],
    ["fallback", { requirement: "optional" }],
    ["fallback", { fallback: "omit" }],
    ["matcher.tool_names", { subject: "user_prompt", matcher: { tool_names: ["Bash"] } }],
    ["matcher.tool_names[0]", { matcher: { tool_names: [""] } }],
    ["matcher.tool_names[1]", { matcher: { tool_names: ["Bash", "Bash"] } }],
    ["bindings[0].input", bind("absent", "tool.name")],
    ["bindings[0].field", bind("path", "transcript.path")],
    ["bindings[0].field", bind("string", "session.cwd")],
    ["bindings[0].field", bind("integer", "tool.name")],
    ["bindings[0].field", bind("string", "constructor")],
  ])("%s of a hook (%#)", (field, hook) => {
    expect(fields({ tools: [{ inputs }], hooks: [hook] })).toEqual([`hook[0].${field}`]);
  });

  test("a hook that leaves a required input unbound, as inputs are by default", () => {
    expect(fields({ tools: [{ inputs: [input("a")] }], hooks: [{}] })).toEqual([
      "hook[0].bindings",
    ]);
  });

  test.each([
    ["agents/check/AGENT.md:5: hooks", agentText("check", "hooks: {}\n")],
    ["agents/check/AGENT.md:5: tools.allow[0]", agentText("check", "tools:\n  allow: [Bash]\n")],
    ["agents/check/AGENT.md:3: name", agentText("other")],
  ])("an agent at %s", (place, text) => {
    const found = problems(
      { members: { "agent:check": "optional" } },
      { "agents/check/AGENT.md": text },
    );
    expect(found.map(problemPlace)).toEqual([place]);
  });
});

test("what is not applied is listed, and a provider's table may hold anything", () => {
  const agent = agentText("check", "tools:\n  allow: [fetch-web]\nnetwork:\n  allow: false\n");
  const { omissions, warnings, boundaries } = read(
    {
      members: { "agent:check": "required", "skill:other:extra": "optional" },
      tools: [{ runtime_version: ">=20" }],
      top: { providers: { claude: { since: new Date(0), hooks: ["x"] } } },
    },
    { "agents/check/AGENT.md": agent },
  );
  expect(omissions.map(({ part }) => part)).toEqual([
    "optional member skill:other:extra",
    "network of the agent check",
    "fetch-web of the agent check",
    "[providers.claude]",
    "runtime_version of the tool detector",
  ]);
  expect(warnings).toMatchObject([{ field: "plugin.members[1].ref" }]);
  expect(boundaries.map(({ id }) => id)).toEqual(["agent:check", "tool:detector"]);
});

test("a member is found by its stable id, and known by its name", () => {
  const members = [
    member("skill:company:org.review", "required"),
    member("agent:check", "optional", "skill:company:org.review"),
  ];
  const files = {
    "deep/er/folder/SKILL.md": "---\nid: org.review\nname: review\n---\nLook.\n",
    "agents/check/AGENT.md": agentText("check", "targets: [claude]\n"),
  };
  expect(read({ plugin: { members } }, files).contributions).toMatchObject([
    { name: "review", boundary: "skill:review", file: "deep/er/folder/SKILL.md" },
    { name: "check", boundary: "agent:check", fallbackSkill: "review", targets: ["claude"] },
  ]);
});

test("files saved with a BOM and CRLF give the same contributions", () => {
  const members = { "skill:a": "required", "agent:b": "required", "instruction:c": "required" };
  const clean = daloFiles({ demo: { members, tools: [{}], hooks: [{}] } });
  const saved = Object.entries(clean).map(([path, text]) => [
    path,
    `\ufeff${String(text).replaceAll("\n", "\r\n")}`,
  ]);
  expect(readFiles(Object.fromEntries(saved)).contributions).toEqual(
    readFiles(clean).contributions,
  );
});

test("an edit changes the hashes of the boundaries that cover it, and no other", () => {
  const demo = {
    members: { "skill:a": "required", "skill:b": "required" },
    tools: [{}],
    hooks: [{}],
  };
  const before = read(demo);
  const changedIn = (after: typeof before) =>
    after.boundaries
      .filter(({ contractHash }, index) => contractHash !== before.boundaries[index]?.contractHash)
      .map(({ id }) => id);
  const programs = ["tool:detector", "hook:guard"];

  const readme = read(demo, { "plugins/demo/README.md": "New." });
  expect(changedIn(readme)).toEqual([]);
  expect(readme.bundle?.version).not.toBe(before.bundle?.version);
  expect(changedIn(read(demo, { "skills/b/notes.md": "New." }))).toEqual(["skill:b"]);
  expect(changedIn(read(demo, { "plugins/demo/tool.mjs": "" }))).toEqual(programs);
  expect(changedIn(readFiles(daloFiles({ demo }), ["plugins/demo/tool.mjs"]))).toEqual(programs);
  expect(changedIn(read({ ...demo, hooks: [{ timeout_ms: 100 }] }))).toEqual(["hook:guard"]);
});
