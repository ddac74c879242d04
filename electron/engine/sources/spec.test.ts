import { mkdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { localRepository, serveRegistry } from "../../testing/remotes.ts";
import { scratchFolder } from "../../testing/scratch.ts";
import { refusal } from "../../testing/workspace.ts";
import { newAccess } from "../api/access.ts";
import { openRemote, openSource } from "./open.ts";
import { parseSpec } from "./spec.ts";

test.each([
  ["kit", { type: "npm", name: "kit", wanted: "latest" }],
  ["kit@", { wanted: "latest" }],
  ["kit@*", { wanted: "*" }],
  ["npm:@acme/kit@^1.2", { name: "@acme/kit", wanted: "^1.2" }],
  ["@acme/kit@next#path:skills/a/", { wanted: "next", path: "skills/a" }],
  ["acme/kit/pdf#v1", { type: "github", locator: { path: "pdf", ref: "v1" } }],
  ["github:acme/kit#main::path:a/b", { type: "github", ref: "main", locator: { path: "a/b" } }],
  ["git+https://github.com/acme/kit.git#path:a", { type: "github", locator: { path: "a" } }],
  ["gitlab:acme/kit#v1", { url: "https://gitlab.com/acme/kit.git", ref: "v1" }],
  ["git+https://Git.Example/kit#v1::path:a", { url: "https://git.example/kit", path: "a" }],
  ["https://git.example/kit.git", { type: "git" }],
  ["git+ssh://git@git.example:2222/kit.git", { url: "ssh://git@git.example:2222/kit.git" }],
  ["git+ssh://git@git.example:acme/kit.git", { url: "git@git.example:acme/kit.git" }],
  ["git@git.example:kit.git#next", { url: "git@git.example:kit.git", ref: "next" }],
])("reads %s", (text, expected) => {
  expect(parseSpec(text)).toMatchObject(expected);
});

test.each([
  ["https://files.example/kit.tgz", "tarball URL"],
  ["kit@https://files.example/kit.tgz", "tarball URL"],
  ["mine@npm:kit@1", "alias"],
  ["file:../kit", "file: path"],
  ["npm:../kit", "file: path"],
  ["git+https://git.example/kit#semver:^1", "semver:"],
  ["git+https://git.example/kit#main::path:../a", "outside"],
  ["git+https://git.example/kit#main::dir:a", "more after #"],
  ["git+https://git.example/ours/..%2ftheirs", "not one that Plugseal gives to git"],
  ["git+ext::helper", "helper program"],
  ["git+hg://git.example/kit", "helper program"],
  ["git+ssh://-oOption/kit", "not one that"],
  ["git+file://server/share/kit", "not one that"],
  ["git+https://me:hunter2@git.example/kit", "password"],
])("refuses %s by name", async (text, cause) => {
  const { code, message, hint } = await refusal((async () => parseSpec(text))());
  expect(code).toBe("invalid-source");
  expect(`${message} ${hint}`).toContain(cause);
  expect(message).not.toContain("hunter2");
});

test("a mistyped path goes to no registry, and the page can name no local one", async () => {
  const registry = await serveRegistry();
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
  mkdirSync("@mine");
  for (const text of ["tdy", "tdy@1", "./tdy", "@mine/tdy"]) {
    expect((await refusal(openSource(text, newAccess()))).message).toContain("no file or folder");
  }
  const { spec, folder } = localRepository("kit", { "a.md": "" });
  for (const text of [spec, spec.slice(4), folder, `npm:${folder}`, "kit"]) {
    expect((await refusal(openRemote(text, newAccess()))).code).toBe("invalid-source");
  }
  expect(registry.requests).toEqual([]);

  registry.publish({ name: "kit", version: "1.0.0" });
  expect((await openRemote("npm:kit", newAccess())).originOf("")).toMatchObject({
    version: "1.0.0",
  });
});
