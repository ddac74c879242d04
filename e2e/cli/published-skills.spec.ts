import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, REPOSITORY, test } from "../support/sandbox.ts";

const DATA = join(REPOSITORY, "../shared/data/skills");

test.skip(!existsSync(DATA), "The published skills are not beside this checkout.");

function expectedSkills() {
  const rows = readFileSync(join(DATA, "expected.tsv"), "utf8").trim().split("\n");
  return rows
    .map((row) => row.split("\t"))
    .filter(([path]) => path!.endsWith("SKILL.md"))
    .map(([path, name, description]) => ({ path: dirname(path!), name, description }));
}

function opening(description: string) {
  return [...description.replace(/\s+/g, " ").trim()].slice(0, 60).join("").trim();
}

test("every published skill imports with its name and description", async ({ sandbox }) => {
  const expected = expectedSkills();
  const { candidates } = (await sandbox.cli("scan", DATA, "--json")).json;
  const all = (await sandbox.cli("import", DATA, "--all", "--json")).json;
  const imported = new Map<string, any>(all.imported.map((row: any) => [row.digest, row]));

  // Translations share a name, so each of those goes into a workspace of its own.
  for (const [index, { path, error }] of all.failed.entries()) {
    if (error.code === "name-taken") {
      const workspace = join(sandbox.root, String(index));
      mkdirSync(workspace);
      const { json } = await sandbox.cli("import", join(DATA, path), "-C", workspace, "--json");
      imported.set(json.imported[0].digest, json.imported[0]);
    }
  }

  expect(expected).toHaveLength(150);
  for (const { path, name, description } of expected) {
    const row = imported.get(candidates.find((each: any) => each.path === path).digest);
    expect([path, row.name, opening(row.description)]).toEqual([path, name, description!.trim()]);
  }
});
