import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { scratchWorkspace } from "../../testing/workspace.ts";
import { openWorkspace } from "../base/workspace.ts";
import { declaredPlugins, isSwitchedOff, switchOf } from "../state/codework-settings/declared.ts";
import { readSpec } from "../state/codework-settings/spec.ts";

const SETTINGS = ".codework/settings.jsonc";

function declaredBy(project: unknown[] | string, user?: unknown[]) {
  const workspace = scratchWorkspace();
  const text = typeof project === "string" ? project : JSON.stringify({ plugins: project });
  writeFiles(workspace.root, { [SETTINGS]: text });
  writeFiles(homedir(), user ? { [SETTINGS]: JSON.stringify({ plugins: user }) } : {});
  return declaredPlugins(workspace);
}

it.each([
  ["./plugins/house-style.ts", "local", "house-style"],
  ["../tidy/index.js", "local", "tidy"],
  ["~/tidy", "local", "tidy"],
  ["@acme/tool-proc@^1.2", "npm", "acme-tool-proc"],
  ["proc@", "npm", "proc"],
  ["github:acme/proc#v1", "git", "proc"],
  ["git+https://example.test/all.git#main::path:packages/proc", "git", "proc"],
  ["plugins/x.ts", "git", "x.ts"],
  ["https://example.test/proc.tgz", "unsupported", "proc.tgz"],
  ["proc@npm:other", "unsupported", "proc-npm-other"],
  ["file:../proc", "unsupported", "proc"],
])("reads %s as %s, with the id %s", (text, type, id) => {
  expect(readSpec(text, join(homedir(), ".codework"))).toMatchObject({ type, id });
});

describe("entries", () => {
  it("go from the user's to the project's, and a repeat takes the later place", () => {
    const { modules } = declaredBy(["c", "a@2"], ["a@1", "b"]);
    expect(modules.map(({ spec, file }) => [spec.text, file.scope])).toEqual([
      ["b", "personal"],
      ["c", "project"],
      ["a@2", "project"],
    ]);
  });

  it("take the last enabled and the last options, whole, and only after the module", () => {
    const [a, b] = declaredBy([
      { package: "b", enabled: false },
      "a@1",
      "b",
      { package: "a", enabled: false, options: { x: 1, y: 1 } },
      { package: "a@9", enabled: true, options: { x: 2 } },
      { package: "absent", enabled: false },
    ]).modules;
    expect([a.id, a.options, switchOf(a)]).toEqual(["a", { x: 2 }, true]);
    expect([b.id, b.options, switchOf(b)]).toEqual(["b", {}, undefined]);
  });

  it("keep what is addressed to an id until the module says which it has", () => {
    const [module] = declaredBy([
      "a",
      { package: "a", enabled: false },
      { plugin: "acme.tool.a", enabled: true, options: { x: 1 } },
    ]).modules;
    expect(module.optionsById).toEqual({ "acme.tool.a": { x: 1 } });
    expect([switchOf(module, "acme.tool.a"), switchOf(module, "acme.tool.b")]).toEqual([
      true,
      false,
    ]);
    expect(isSwitchedOff(module)).toBe(false);
  });

  it("let a project switch off, and never switch on what the user switched off", () => {
    const { modules, builtIns, switchedOff } = declaredBy(
      [
        { package: "a", enabled: true },
        { package: "b", enabled: false },
        { plugin: "codework.tool.bash", enabled: true },
        { plugin: "codework.tool.edit", enabled: false },
        { plugin: "codework.tool.grep", enabled: true },
      ],
      [
        "a",
        "b",
        { package: "a", enabled: false },
        { plugin: "codework.tool.bash", enabled: false },
      ],
    );
    expect(modules.map(isSwitchedOff)).toEqual([true, true]);
    expect(switchedOff).toEqual(["codework.tool.bash", "codework.tool.edit"]);
    expect(Object.keys(builtIns).filter((id) => builtIns[id])).toEqual([
      "codework.tool.read",
      "codework.tool.write",
      "codework.tool.grep",
      "codework.prompt.default",
      "codework.prompt.instruction",
    ]);
  });
});

describe("the file", () => {
  it("is the nearest ancestor's, falls back to settings.json, and names a package's folder", () => {
    const { root } = scratchWorkspace();
    const plugins = ["../tidy", { package: "@acme/tidy", options: { x: 1 } }];
    writeFiles(root, {
      ".codework/settings.json": JSON.stringify({ plugins }),
      "tidy/package.json": '{ "name": "@acme/tidy" }',
    });
    mkdirSync(join(root, "inner"));
    const { modules } = declaredPlugins(openWorkspace(join(root, "inner")));
    expect(modules).toMatchObject([{ id: "acme-tidy", options: { x: 1 } }]);
  });

  it("may have a BOM, CRLF, comments and trailing commas", () => {
    const text = '\ufeff// Ours\r\n{\r\n"model": "x",\r\n"plugins": ["a", /* b */],\r\n}\r\n';
    expect(declaredBy(text).modules.map(({ id }) => id)).toEqual(["a"]);
  });

  it.each([
    ['{\n"plugins": ["a" "b"] }', /settings.jsonc:2: This is not valid JSON/],
    ['{ "plugins": "a" }', /is an array/],
    ['{ "plugins": [3] }', /plugins\[0\]: It is neither/],
    ['{ "plugins": [{ "plugin": "a", "package": "b" }] }', /exactly one/],
    ['{ "plugins": [{ "package": "a", "enable": false }] }', /unknown key "enable"/],
    ['{ "plugins": [{ "package": "a", "enabled": "no" }] }', /not true or false/],
    ["[".repeat(200_000), /nested more than 256 levels/],
  ])("is refused with its cause (%#)", (text, cause) => {
    expect(() => declaredBy(text)).toThrow(cause);
  });
});
