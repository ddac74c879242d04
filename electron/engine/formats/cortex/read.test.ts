import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import {
  answeringWat,
  type CortexPackage,
  cortexFiles,
  cortexFolder,
  cortexManifest,
} from "../../../testing/cortex.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { install, open, refusal, scratchWorkspace, skillText } from "../../../testing/workspace.ts";
import { KIB } from "../../base/snapshot/profile.ts";
import { openLocal } from "../../sources/local.ts";
import { scanSource } from "../scan.ts";

const SOURCES = fileURLToPath(new URL("../../../../../shared/sources", import.meta.url));

const unbuilt = (text: string | Uint8Array) => packageFolder("tally", { "plugin.toml": text });
const readText = async (text: string) => (await open(unbuilt(text))).extension;
const read = (options: CortexPackage) => readText(cortexManifest(options));

const command = (name: string, more = "") =>
  `[[commands]]\nname = "${name}"\ndescription = "Add"\n${more}\n`;
const hook = (type: string, more = "") => `[[hooks]]\nhook_type = "${type}"\n${more}\n`;
const object = (properties = "", more = "") =>
  `{ type = "object", additionalProperties = false, properties = { ${properties} }${more} }`;
const tool = (name: string, schema = object()) =>
  `[[tools]]\nname = "${name}"\ndescription = "Adds"\ninput_schema = ${schema}\n`;
const setting = (more: string) => `[config.size]\ndescription = "Size"\n${more}\n`;
const dependency = (id: string, version: string) =>
  `[[dependencies]]\nid = "${id}"\nversion = "${version}"\n`;
const many = (length: number, each: (name: string) => string) =>
  Array.from({ length }, (_, index) => each(`n${index}`));
const nested = (depth: number): string =>
  depth === 0 ? '{ type = "null" }' : object(`a = ${nested(depth - 1)}`);

const VECTOR = cortexManifest({
  tables: [
    tool("add"),
    hook("session_start"),
    command("sum", 'aliases = ["s"]\n[[commands.args]]\nname = "n"\nrequired = true'),
  ].join(""),
});

test("the command hash is the known one, however the file was saved", async () => {
  const hash = "0252799beb0c8a41807f5022cd502c9114a9ee440d59960cd47d97d8acb3b99f";
  const args = [{ name: "n", required: true, default: null }];
  for (const text of [VECTOR, `\uFEFF${VECTOR.replaceAll("\n", "\r\n\r\n")}`]) {
    expect((await readText(text)).surface).toEqual({
      hash,
      summary: {
        id: "tally",
        version: "0.2.0",
        commands: [
          { name: "sum", aliases: ["s"], description: "Add", usage: null, args, hidden: false },
        ],
        hooks: ["session.start"],
        tools: ["add"],
        command_hash: hash,
      },
    });
  }
});

test("the example of Cortex's manual is valid", async ({ skip }) => {
  skip(!existsSync(SOURCES), "Cortex's manual is not in ../shared/sources.");
  const texts = readdirSync(SOURCES).map((name) => readFileSync(join(SOURCES, name), "utf8"));
  const manual = texts.find((text) => text.includes("wasi_caps")) ?? "";
  const [example = ""] = /^capabilities = .*?^wasi_caps.*?$/ms.exec(manual) ?? [];
  const answers = { cmd_review: { data: "" }, hook_tool_execute_before: { data: {} } };
  const files = { "plugin.toml": example };
  const { extension } = await open(await cortexFolder({ wat: answeringWat(answers), files }));
  expect(extension).toMatchObject({
    id: "my-plugin",
    program: { memoryPages: 128, timeoutMs: 5000, wasi: ["stdout", "stderr", "clocks"] },
    settings: [{ key: "strict", type: "boolean", default: false }],
    boundaries: [{ id: "hook:tool_execute_before" }],
    warnings: [],
  });
});

test.each<[string, CortexPackage]>([
  ["both spellings", { top: 'capabilities = ["filesystem", "file_system"]' }],
  ["only [plugin]", { tables: "" }],
  ["a prerelease", { version: "1.0.0-rc.1+b2" }],
  ["128 commands", { tables: many(128, command).join("") }],
  ["a schema 8 deep", { tables: tool("add", nested(8)) }],
  ["more keys in an argument", { tables: command("a", 'args = [{ name = "n", more = 1 }]') }],
  ["more keys in a setting", { tables: setting('type = "array"\nmore = 1\nrequired = true') }],
  ["more keys in a dependency", { tables: `${dependency("base", "1")}more = 1` }],
])("valid: %s", async (_, options) => {
  expect((await read(options)).format).toBe("cortex");
});

const SCHEMA = "Unsupported or invalid tool schema";
const LIMITS = "Runtime limits exceed supported bounds";

test.each<[string, CortexPackage | string]>([
  ['no field "extra"', { top: "extra = 1" }],
  ["top of the file", 'capabilities = ["tools"]'],
  ['"gpu" is not allowed', { top: 'capabilities = ["gpu"]' }],
  ['"shell" is not allowed', { top: 'permissions = ["shell"]' }],
  ["exactly one key", { top: "permissions = [{ network = {}, config = {} }]" }],
  ["Add paths", { top: "permissions = [{ read_file = {} }]" }],
  ["not a valid name", { id: "-tally" }],
  ["not a valid name", { id: "a".repeat(65) }],
  ["names a folder", { id: "con" }],
  ["not a semantic version", { version: "1.0" }],
  ["not a semantic version", { version: "v1.0.0" }],
  ["Plugin requires a newer Cortex CLI", 'min_cortex_version = "1.0.0"'],
  ["Use 1.", "[runtime]\nprotocol = 2"],
  ["not a plain path", '[runtime]\nentrypoint = "./plugin.wasm"'],
  ["not a plain path", '[runtime]\nentrypoint = "../plugin.wasm"'],
  ["not a plain path", "[runtime]\nentrypoint = 'a\\plugin.wasm'"],
  ["Entrypoint extension does not match runtime", '[runtime]\nkind = "node"'],
  [LIMITS, "[runtime]\ntimeout_ms = 30001"],
  [LIMITS, "[wasm]\ntimeout_ms = 0"],
  [LIMITS, "[wasm]\nmemory_pages = 257"],
  ["WASI is not supported; use wasm32-unknown-unknown", '[wasm]\nwasi_caps = ["stdin"]'],
  ["Duplicate command or alias", command("sum") + command("add", 'aliases = ["SUM"]')],
  ["more than 128", many(129, command).join("")],
  ["more than 128", hook("session_end").repeat(129)],
  ["more than 128", many(129, tool).join("")],
  ["double brackets", '[commands]\nname = "sum"'],
  ['"before" is not allowed', hook("before")],
  ["only hook_type, priority, pattern and function", hook("session_end", "timeout = 1")],
  ["out of range", hook("session_end", "priority = 2147483648")],
  ["at most one *", hook("tool_execute_before", 'pattern = "*a*"')],
  ["Duplicate tool", tool("add") + tool("add")],
  [SCHEMA, tool("add", '{ type = "object", properties = {} }')],
  [SCHEMA, tool("add", object('a = { type = "array" }'))],
  [SCHEMA, tool("add", object('a = { type = "string", enum = ["b"] }'))],
  [SCHEMA, tool("add", object("", ', required = ["a"]'))],
  [SCHEMA, tool("add", object(many(65, (name) => `${name} = { type = "null" }`).join()))],
  [SCHEMA, tool("add", nested(9))],
  ["must be a number", setting('type = "number"\ndefault = "7"')],
  ["at most 3", setting('type = "string"\ndefault = "four"\nvalidation = { max = 3 }')],
  ["min is above max", setting('type = "number"\nvalidation = { min = 2, max = 1 }')],
  ["not a regular expression", setting('type = "string"\nvalidation = { pattern = "(" }')],
  ["a date or a time", setting('type = "string"\ndefault = 2020-01-01')],
  ["Dependency cycle", dependency("tally", "1")],
  ["not a range", dependency("base", "latest")],
  ["Correct that line", "description = unquoted"],
])("refused: %s (%#)", async (cause, given) => {
  const { code, problems } = await refusal(
    read(typeof given === "string" ? { tables: given } : given),
  );
  expect(code).toBe("invalid-package");
  expect(problems.map(({ message, fix }) => `${message} ${fix}`)).toEqual([
    expect.stringContaining(cause),
  ]);
});

test("all faults are named at once, each with its line", async () => {
  const tables = command("sum") + command("sum") + hook("before");
  const { problems } = await refusal(read({ version: "1", tables }));
  expect(problems.map(({ line, field }) => [line, field])).toEqual([
    [5, "plugin.version"],
    [11, "commands[1].name"],
    [15, "hooks[0].hook_type"],
  ]);
});

test("permissions are in plain words, wide ones first and called out", async () => {
  const top = `permissions = ["notifications", { read_file = { paths = ["src/**"] } },
    { write_file = { paths = ["**/*", "~/.ssh"] } }, { environment = {} }]`;
  const none = "The sandbox gives it no such access";
  expect((await read({ top })).permissions.map(({ summary }) => summary)).toEqual([
    `Asks to create and change files: **/*, ~/.ssh (wide: your whole workspace and files outside your workspace). ${none}`,
    `Asks to read environment variables: * (wide: all of them, secrets included). ${none}`,
    `Asks to read files: src/**. ${none}`,
    "Can show you notifications",
  ]);
  const native = await read({ top, node: "" });
  expect(native.permissions[0]).toMatchObject({
    severity: "high",
    summary: expect.stringContaining("not held to that"),
  });
  expect(native.boundaries).toMatchObject([{ id: "native-code" }]);
});

test("a hook that is fired is a boundary, and any other is marked", async () => {
  const tables = hook("ui_render") + hook("chat_message") + hook("chat_message", 'function = "f"');
  const { boundaries, omissions, contributions } = await read({ tables });
  expect(boundaries.map(({ id }) => id)).toEqual(["hook:chat_message", "hook:chat_message.2"]);
  expect(omissions.map(({ part }) => part)).toEqual(["ui_render hook"]);
  expect(contributions.slice(1)).toMatchObject([
    { handler: "hook_chat_message", priority: 100 },
    { handler: "f" },
  ]);
});

test("the smaller timeout counts, and a bare version is Cargo's caret", async () => {
  expect((await read({})).program).toMatchObject({ timeoutMs: 30_000, memoryPages: 256, wasi: [] });
  const limits = "[runtime]\ntimeout_ms = 9\n[wasm]\ntimeout_ms = 70\n";
  const needs = dependency("a", "1.2") + dependency("b", ">=1, <3") + dependency("c", "1.*");
  const { program, requires } = await read({ tables: limits + needs });
  expect(program?.timeoutMs).toBe(9);
  expect(requires?.map(({ versions }) => versions)).toEqual(["^1.2", ">=1 <3", "1.*"]);
});

test("a program must be built, and export what the manifest names", async () => {
  const notBuilt = await refusal(install(scratchWorkspace(), unbuilt(VECTOR)));
  expect(notBuilt.message).toContain("not built yet");
  const faultOf = async (options: CortexPackage) =>
    (await refusal(open(await cortexFolder(options)))).message;
  expect(await faultOf({ tables: command("sum-all") })).toContain("Missing export: cmd_sum_all");
  expect(await faultOf({ files: { "plugin.wasm": "" } })).toContain("It is empty.");
  const alone = await refusal(open(join(await cortexFolder(), "plugin.toml")));
  expect(alone.code).toBe("needs-folder");
});

test("Cortex's own limits apply, and build folders are left out", async () => {
  const files = { "src/target/a.o": "", "node_modules/a.js": "" };
  const { snapshot } = await open(await cortexFolder({ files }), { strict: true });
  expect(snapshot.leftOut.map(({ path }) => path).sort()).toEqual(["node_modules", "src/target"]);
  const large = await refusal(read({ top: `# ${"x".repeat(256 * KIB)}` }));
  expect(large.message).toContain("256 KiB, the limit of the Cortex profile");
});

test("another product's manifest of the same name is not taken for Cortex's", async () => {
  const dalo = '[plugin]\nname = "review"\ndescription = "Reviews"\n';
  const folder = packageFolder("source", {
    "dalo/PLUGIN.toml": `schema_version = 1\n${dalo}`,
    "lower/plugin.toml": `\uFEFFschema_version = 1\n${dalo}`,
    "unversioned/PLUGIN.toml": dalo,
    "other/plugin.toml": 'title = "Theme"',
    "skill/SKILL.md": skillText("tidy"),
    "skill/PLUGIN.toml": `schema_version = 1\n${dalo}`,
    ...Object.fromEntries(
      Object.entries(await cortexFiles()).map(([path, bytes]) => [`tally/${path}`, bytes]),
    ),
  });
  expect(await scanSource(openLocal(folder), false)).toMatchObject([
    { path: "dalo", format: "dalo" },
    { path: "skill", format: "skill" },
    { path: "tally", format: "cortex" },
    { path: "unversioned", format: "dalo" },
  ]);
  expect((await refusal(open(join(folder, "lower")))).message).toContain("not a Cortex manifest");
});
