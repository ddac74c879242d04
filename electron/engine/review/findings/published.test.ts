import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { scratchFolder, snapshotOf } from "../../../testing/scratch.ts";
import { open } from "../../../testing/workspace.ts";
import { findFindings } from "./find.ts";

const DATA = fileURLToPath(new URL("../../../../../shared/data", import.meta.url));
const SKILL = { manifestPath: "SKILL.md", contributions: [{ kind: "skill", file: "SKILL.md" }] };
const CONCEALING =
  /^(?:out-of-sight|hidden-(?:order|note)|decode-and-run|source-redirect|other-registry|\w+-off)$/;

const isAlarm = ({ severity, exact }) => severity === "high" && exact === undefined;
const conceals = ({ code }) => CONCEALING.test(code);

beforeEach(({ skip }) => {
  const isThere = existsSync(join(DATA, "skills")) && existsSync(join(DATA, "plugins"));
  skip(!isThere, "The published skills and plugins are not in ../shared/data.");
});

test("active content aside, at most 2% of published skills have a high finding", () => {
  const skills = readdirSync(join(DATA, "skills"), { recursive: true })
    .filter((path) => /skill\.md$/i.test(path))
    .map((path) => readFileSync(join(DATA, "skills", path)))
    .map((bytes) => findFindings(snapshotOf({ "SKILL.md": bytes }), SKILL));
  expect(skills).toHaveLength(150);
  expect(skills.filter((its) => its.some(isAlarm)).length / skills.length).toBeLessThanOrEqual(
    0.02,
  );
  expect(skills.flat().filter(conceals)).toEqual([]);
});

test("no file of a published plugin is taken to conceal something", async () => {
  const archives = readdirSync(join(DATA, "plugins")).filter((name) => name.endsWith(".tgz"));
  expect(archives).toHaveLength(6);
  const folder = scratchFolder();
  for (const archive of archives) {
    execFileSync("tar", ["-xzf", join(DATA, "plugins", archive), "-C", folder]);
    const { snapshot, extension } = await open(join(folder, archive.replace(".tgz", "")));
    expect(findFindings(snapshot, extension).filter(conceals), archive).toEqual([]);
  }
});
