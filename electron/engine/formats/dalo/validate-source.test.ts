import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daloSource } from "../../../testing/dalo.ts";
import { refusal, skillFolder } from "../../../testing/workspace.ts";
import { validateSource } from "../../api/authoring/validate.ts";
import { openLocal } from "../../sources/local.ts";

const validate = (folder: string, id?: string) => validateSource(openLocal(folder), id);

async function messages(folder: string, id?: string) {
  const { packages = [] } = (await validate(folder, id)) ?? {};
  return Object.fromEntries(
    packages.map(({ path, problems }) => [path, problems.map(({ message }) => message).join()]),
  );
}

test("every package gets its own verdict", async () => {
  const source = daloSource({
    a: { requires: { "plugin:b": "required" } },
    b: { requires: { "plugin:org.c": "required" } },
    c: { plugin: { id: "org.c" }, requires: { "plugin:company:a": "required" } },
    broken: { tools: [{ cwd: "project" }] },
    lonely: { requires: { "plugin:broken": "required" } },
    loose: { requires: { "plugin:loose": "optional", "plugin:absent": "optional" } },
    narrow: { requires: { "plugin:narrow": "required" } },
  });
  symlinkSync("loose", join(source, "plugins/linked"));
  expect(await messages(source)).toEqual({
    "plugins/a": expect.stringContaining("a -> b -> c -> a"),
    "plugins/b": expect.stringContaining("b -> c -> a -> b"),
    "plugins/c": expect.stringContaining("c -> a -> b -> c"),
    "plugins/broken": '"project" is not allowed here.',
    "plugins/linked": "It is a symbolic link.",
    "plugins/lonely": '"company:broken" is no valid plugin of this source.',
    "plugins/loose": "",
    "plugins/narrow": expect.stringContaining("narrow -> narrow"),
  });
});

test("a reference that names its source resolves under that id alone", async () => {
  const members = { "skill:acme:review": "required" };
  const source = daloSource({ demo: { members } }, { "dalo.toml": "", "review/SKILL.md": "Look." });
  expect(await messages(source, "acme")).toEqual({ "plugins/demo": "" });
  expect(await messages(source)).toEqual({
    "plugins/demo": expect.stringContaining('"validation"'),
  });
  expect(await refusal(validate(source, "a/b"))).toMatchObject({ code: "usage" });
});

test("a selection of what is not there fails only if it is required", async () => {
  const selection = `[source]\nid = "company"\n[selection]\nplugins = [
    { ref = "company:demo", requirement = "required" },
    { ref = "company:gone", requirement = "required" },
    { ref = "company:extra", requirement = "recommended" },
  ]`;
  expect(await validate(daloSource({ demo: {} }, { "dalo.toml": selection }))).toMatchObject({
    problems: [{ file: "dalo.toml", field: "selection.plugins[1].ref" }],
    warnings: [{ field: "selection.plugins[2].ref" }],
  });
});

test("an empty source is refused, and a package is no source", async () => {
  expect(await refusal(validate(daloSource({})))).toMatchObject({ code: "not-found" });
  expect(await validate(skillFolder("tidy"))).toBeUndefined();
});
