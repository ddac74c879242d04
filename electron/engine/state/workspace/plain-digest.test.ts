import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFolder } from "../../../testing/scratch.ts";
import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { plainDigest } from "./plain-digest.ts";

const FILES = { "SKILL.md": "One", "notes/说明.md": "", "9": "a", "10": "b", ".gitignore": "x" };

test("it is the snapshot's digest, with or without a record of the origin", async () => {
  const folder = packageFolder("tidy", FILES);
  const { digest } = await takeSnapshot(folderTree(folder), DEFAULT_PROFILE);
  expect(plainDigest(folder)).toBe(digest);
  writeFileSync(join(folder, ".codeagent-source.json"), "{}");
  expect(plainDigest(folder)).toBe(digest);
});

const add = (path, content) => (folder) => writeFileSync(join(folder, path), content);

test.each([
  ["a changed byte", add("SKILL.md", "Two")],
  ["a longer file", add("SKILL.md", "One".padEnd(300_000))],
  ["litter", add(".DS_Store", "")],
  ["an origin further down", add("notes/.codeagent-source.json", "{}")],
  ["a second name for a file", add(".gitignore.plugseal", "x")],
  ["an empty folder", (folder) => mkdirSync(join(folder, "more"))],
  ["a link", (folder) => symlinkSync(join(folder, "notes"), join(folder, "more"), "junction")],
])("%s is left to a snapshot", (_, change) => {
  const folder = packageFolder("tidy", FILES);
  const digest = plainDigest(folder);
  change(folder);
  expect(plainDigest(folder)).not.toBe(digest);
});
