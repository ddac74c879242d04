import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fullManifest, MINIMAL, readPlugin, refusalOf } from "../../../testing/plugin.ts";
import { sha256 } from "../../base/snapshot/hash.ts";

const FILES = { "server.mjs": "" };

/** The full manifest with fields set by dotted path. Undefined removes one. */
function changed(changes) {
  const manifest = fullManifest();
  for (const [path, value] of Object.entries(changes)) {
    const steps = path.split(".");
    const key = steps.pop();
    steps.reduce((parent, step) => parent[step], manifest)[key] = value;
  }
  return manifest;
}

const problemsOf = (changes) => refusalOf(() => readPlugin(changed(changes), FILES)).problems;
const WRITE = ["artifact.write", "workspace.write"];
const ALL = ["workspace.read", ...WRITE, "shell.execute", "mcp.start"];

describe("a valid manifest", () => {
  it("is read into the neutral model", () => {
    const extension = readPlugin(fullManifest(), FILES);
    expect(extension).toMatchObject({
      kind: "plugin",
      format: "codeagent",
      id: "notes",
      name: "Notes",
      version: "1.0.0",
      publisher: "Example",
      signature: { status: "unsigned" },
      permissions: [{ id: "mcp.start", severity: "high" }, { id: "workspace.read" }],
      boundaries: [
        {
          id: "mcp:tracker",
          details: ["node server.mjs", "Receives the credential TRACKER_TOKEN"],
        },
      ],
      warnings: [],
    });
    expect(extension.contributions).toMatchObject([
      { kind: "instructions", text: "Prefer short entries." },
      { kind: "tool", name: "read-log", target: "read" },
      { kind: "skill", name: "tidy", instructions: "Group by area.", tools: ["read"] },
      { kind: "command", name: "draft", prompt: "Draft this week's notes." },
      { kind: "agent", name: "checker", instructions: "Check facts.", tools: ["read", "grep"] },
      { kind: "view", name: "home", elements: fullManifest().ui[0].elements },
      {
        kind: "mcp",
        transport: { command: "node", args: ["server.mjs"] },
        credentials: fullManifest().mcp[0].credentials,
      },
    ]);
  });

  it("has one digest however it is saved", () => {
    const digest = sha256(
      '{"description":"Drafts notes.","id":"notes","manifestVersion":1,"name":"Notes","version":"1.0.0"}',
    );
    const windows = `\ufeff${JSON.stringify(MINIMAL, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
    expect(readPlugin(MINIMAL).manifestDigest).toBe(digest);
    expect(readPlugin(windows)).toEqual(readPlugin(MINIMAL));
  });

  it("gets defaults for what it leaves out", () => {
    const elements = [
      { type: "badge", text: "New" },
      { type: "command", command: "draft" },
    ];
    const mcp = [
      { name: "a", command: "a", permissions: ["mcp.start"], credentials: [{ name: "KEY" }] },
    ];
    const [view, server] = readPlugin(
      changed({ "ui.0.elements": elements, mcp }),
    ).contributions.slice(-2);
    expect(view.elements).toMatchObject([{ tone: "neutral" }, { label: "draft" }]);
    expect(server.transport.args).toEqual([]);
    expect(server.credentials).toEqual([
      { name: "KEY", label: "KEY", description: "", required: false, secret: true },
    ]);
  });

  it.each([
    { $schema: "https://example.com/schema.json" },
    { contributions: undefined },
    {
      contributions: ["mcp", "ui", "agents", "commands"],
      tools: [],
      skills: undefined,
      instructions: "",
    },
    { permissions: ALL },
    { permissions: ALL, "tools.0.target": "edit", "tools.0.permissions": WRITE },
    { permissions: ALL, "tools.0.target": "bash", "tools.0.permissions": ["shell.execute"] },
    {
      permissions: ALL,
      "agents.0.tools": ["ls", "find", "write"],
      "agents.0.permissions": [...WRITE, "workspace.read"],
    },
    { "agents.0.tools": [], "agents.0.permissions": undefined },
    { "skills.0.tools": ["read-log"], "skills.0.permissions": undefined },
    { "skills.0.name": "draft" },
    { name: "开发协作工具箱", version: "2026.1-beta" },
    { "ui.0.elements.0.text": "<b>See</b> https://example.com" },
  ])("may have %j", (changes) => {
    expect(readPlugin(changed(changes), FILES).warnings).toEqual([]);
  });

  it("gets a warning for a skill's unknown tool", () => {
    const { warnings } = readPlugin(changed({ "skills.0.tools": ["WebFetch"] }), FILES);
    expect(warnings).toMatchObject([{ field: "skills[0].tools" }]);
  });
});

describe("one mistake gives one problem", () => {
  it.each([
    ...Object.keys(MINIMAL).map((key) => [{ [key]: undefined }, key, "missing"]),
    [{ manifestVersion: 2 }, "manifestVersion", "Use 1."],
    [{ manifestVersion: "1" }, "manifestVersion", "a number"],
    [{ name: " " }, "name", "empty"],
    [{ name: "x".repeat(257) }, "name", "256"],
    [{ main: "index.js" }, "main", "no field"],
    [{ publisher: "Example" }, "publisher", "an object"],
    [{ permissions: "workspace.read" }, "permissions", "a list"],
    [{ "permissions.2": "network" }, "permissions[2]", '"network" is not allowed'],
    [{ "permissions.2": "mcp.start" }, "permissions", "twice"],
    [{ permissions: ["mcp.start"] }, "permissions", "tools[0] needs it"],
    [{ permissions: ["workspace.read"] }, "permissions", "mcp[0] needs it"],
    [{ mcp: [], contributions: undefined }, "permissions", "no MCP server"],
    [{ "skills.0.permissions": ["shell.execute"] }, "permissions", "skills[0] needs it"],
    [{ "contributions.7": "hooks" }, "contributions[7]", '"hooks"'],
    [{ contributions: [] }, "contributions", '"ui" is not listed'],
    [{ tools: [] }, "contributions", '"tools" has no content'],
    [{ "tools.0.target": "constructor" }, "tools[0].target", '"bash"'],
    [{ "tools.0.inputSchema": {} }, "tools[0].inputSchema", "alias"],
    [{ "tools.0.permissions": undefined }, "tools[0].permissions", "workspace.read is missing"],
    [{ "tools.0.permissions": ["workspace.red"] }, "tools[0].permissions[0]", "not allowed"],
    [{ "tools.0.permissions.1": "mcp.start" }, "tools[0].permissions", "mcp.start is not needed"],
    [
      { permissions: ALL, "tools.0.target": "write", "tools.0.permissions": ["workspace.write"] },
      "tools[0].permissions",
      "artifact.write is missing",
    ],
    [
      { permissions: ALL, "agents.0.tools.2": "bash" },
      "agents[0].permissions",
      "shell.execute is missing",
    ],
    [{ "agents.0.tools": [] }, "agents[0].permissions", "not needed"],
    [{ "agents.0.tools": undefined }, "agents[0].tools", "missing"],
    [{ "agents.0.tools": ["read-log"] }, "agents[0].tools[0]", "not allowed"],
    [{ "skills.0.name": "../up" }, "skills[0].name", "not a valid name"],
    [{ "commands.1": { name: "DRAFT", prompt: "Again." } }, "commands[1].name", "commands[0]"],
    [{ "ui.1": { id: "home", title: "Again", elements: [] } }, "ui[1].id", "ui[0]"],
    [{ "ui.0.elements": Array(129).fill({ type: "text", text: "" }) }, "ui[0].elements", "128"],
    [
      { "ui.0.elements.0": { type: "html", html: "SECRET" } },
      "ui[0].elements[0].type",
      '"html" is not allowed',
    ],
    [{ "ui.0.elements.0": { text: "SECRET" } }, "ui[0].elements[0].type", "missing"],
    [{ "ui.0.elements.0": "SECRET" }, "ui[0].elements[0]", "an object"],
    ...["url", "style", "onClick", "script"].map((key) => [
      { [`ui.0.elements.0.${key}`]: "SECRET" },
      `ui[0].elements[0].${key}`,
      "static",
    ]),
    [{ "ui.0.elements.1.value": undefined }, "ui[0].elements[1].value", "missing"],
    [{ "ui.0.elements.2.tone": "danger" }, "ui[0].elements[2].tone", '"warning"'],
    [{ "ui.0.elements.3.command": "other:draft" }, "ui[0].elements[3].command", "another plugin"],
    [{ "ui.0.elements.4.agent": "draft" }, "ui[0].elements[4].agent", "no agent"],
    [{ "mcp.0.permissions": [] }, "mcp[0].permissions", "mcp.start is missing"],
    [{ "mcp.0.permissions.1": "workspace.read" }, "mcp[0].permissions", "not needed"],
    [{ "mcp.0.env": { KEY: "SECRET" } }, "mcp[0].env", "environment values"],
    [{ "mcp.0.url": "SECRET" }, "mcp[0].url", "stdio"],
    [{ "mcp.0.args": ["SECRET\0"] }, "mcp[0].args[0]", "NUL"],
    [
      { "mcp.0.credentials.0.value": "SECRET" },
      "mcp[0].credentials[0].value",
      "never hold a value",
    ],
    [
      { "mcp.0.credentials.0.default": "SECRET" },
      "mcp[0].credentials[0].default",
      "never hold a value",
    ],
    [{ "mcp.0.credentials.0.secret": "SECRET" }, "mcp[0].credentials[0].secret", "true or false"],
    [
      { "mcp.0.credentials.0.name": "KEY=SECRET" },
      "mcp[0].credentials[0].name",
      "environment variable",
    ],
    [
      { "mcp.0.credentials.1": { name: "tracker_token" } },
      "mcp[0].credentials[1].name",
      "already used",
    ],
    [{ files: { "server.mjs": "SECRET" } }, 'files["server.mjs"]', "SHA-256"],
    [{ files: {} }, 'files["server.mjs"]', "not listed"],
  ])("%$: %j", (changes, field, words) => {
    const problems = problemsOf(changes);
    expect(problems).toMatchObject([{ file: "plugin.json", field }]);
    expect(`${problems[0].message} ${problems[0].fix}`).toContain(words);
    expect(JSON.stringify(problems)).not.toContain("SECRET");
  });

  it("treats __proto__ as an unknown field", () => {
    const text = JSON.stringify(MINIMAL).replace("{", '{"__proto__":{"a":1},');
    expect(refusalOf(() => readPlugin(text)).problems).toMatchObject([{ field: "__proto__" }]);
  });
});

it("reports schema, cross-field and signature problems together, with their lines", () => {
  const problems = problemsOf({
    version: 1,
    "tools.0.permissions": [],
    "ui.0.elements.3.command": "gone",
    "mcp.0.command": "sh",
    signature: null,
  });
  expect(problems.map(({ field }) => field)).toEqual([
    "version",
    "tools[0].permissions",
    "ui[0].elements[3].command",
    "mcp[0].command",
    "signature",
  ]);
  expect(problems[0].line).toBe(5);
});

it("never crashes, whatever stands in any field", () => {
  const pathsOf = (value) =>
    Object.entries(typeof value === "object" ? value : {}).flatMap(([key, child]) => [
      key,
      ...pathsOf(child).map((path) => `${key}.${path}`),
    ]);
  const paths = fc.constantFrom("files", "signature", ...pathsOf(fullManifest()));
  const survives = fc.property(paths, fc.jsonValue({ maxDepth: 2 }), (path, value) => {
    try {
      readPlugin(changed({ [path]: value }), FILES);
    } catch (error) {
      expect(error.code).toBe("invalid-package");
    }
  });
  fc.assert(survives, { seed: 2, numRuns: 2000 });
});

describe("identity", () => {
  const withId = (id) => readPlugin({ ...MINIMAL, id }, {}, { folderName: id });

  it.each(["a", "9-Lives-", "a".repeat(64)])("accepts the id %s", (id) => {
    expect(withId(id).id).toBe(id);
  });

  it.each(["", "-a", "a_b", "a.b", "../a", "é", "a\n", "CON", "a".repeat(65)])(
    "refuses the id %j",
    (id) => {
      expect(refusalOf(() => withId(id)).problems).toMatchObject([{ field: "id" }]);
    },
  );

  it("holds the folder's name against the id only where the folder stays", () => {
    const read = (context) => readPlugin(MINIMAL, {}, { folderName: "Notes", ...context });
    expect(refusalOf(() => read({})).message).toContain('the folder is named "Notes"');
    expect(read({ inPlace: false }).warnings).toMatchObject([{ field: "id" }]);
    expect(read({ mode: "file" }).warnings).toEqual([]);
  });
});

describe("the file", () => {
  it("may have 64 KiB and no more", () => {
    expect(readPlugin(JSON.stringify(MINIMAL).padEnd(65_536)).id).toBe("notes");
    expect(refusalOf(() => readPlugin(JSON.stringify(MINIMAL).padEnd(65_537))).code).toBe(
      "limit-exceeded",
    );
  });

  it("must be a UTF-8 JSON object", () => {
    const utf16 = Buffer.from(`\ufeff${JSON.stringify(MINIMAL)}`, "utf16le");
    expect(refusalOf(() => readPlugin(utf16)).message).toContain("UTF-8");
    expect(refusalOf(() => readPlugin([MINIMAL])).message).toContain("not a JSON object");
  });

  it.each([
    [{ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json" }, "an Agent Plugins"],
    [{ lspServers: {} }, "a Claude Code manifest"],
    [{ apps: "./.app.json" }, "a Codex manifest"],
    [{ rules: "./rules" }, "a Cursor manifest"],
    [{ version: "1.0.0", skills: "./skills" }, "Claude Code, Codex or Cursor"],
    [{ $schema: "https://example.com/plugin.json", id: "a" }, "another application's"],
  ])("is named as foreign when it has %j", (fields, label) => {
    expect(refusalOf(() => readPlugin({ name: "notes", ...fields }))).toMatchObject({
      code: "unsupported-format",
      message: expect.stringContaining(label),
    });
  });

  it("is not called foreign when it only lacks required fields", () => {
    expect(problemsOf({ manifestVersion: undefined, id: undefined })).toHaveLength(2);
  });

  it.each([fullManifest(), { ...MINIMAL, files: { a: sha256("") } }])(
    "needs its folder when it refers to other files",
    (manifest) => {
      expect(refusalOf(() => readPlugin(manifest, {}, { mode: "file" }))).toMatchObject({
        code: "needs-folder",
        message: expect.stringContaining("use Import folder"),
      });
    },
  );
});
