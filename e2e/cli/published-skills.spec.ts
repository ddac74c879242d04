import { existsSync, mkdtempSync, readFileSync } from "node:fs";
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

test("every published skill imports with its name and description", { tag: "@slow" }, async ({
  sandbox,
}) => {
  const expected = expectedSkills();
  const { candidates } = (await sandbox.cli("scan", DATA, "--json")).json;
  const all = (await sandbox.cli("import", DATA, "--all", "--json")).json;
  const imported = new Map<string, any>(all.imported.map((row: any) => [row.digest, row]));

  // Translations share a name, and a plugin brings its own skills: those are imported one by one.
  async function importAlone(path: string) {
    const workspace = mkdtempSync(join(sandbox.root, "workspace-"));
    return (await sandbox.cli("import", join(DATA, path), "-C", workspace, "--json")).json
      .imported[0];
  }

  expect(expected).toHaveLength(150);
  for (const { path, name, description } of expected) {
    const { digest } = candidates.find(
      (each: any) => each.path === path && each.format === "skill",
    );
    const row = imported.get(digest) ?? (await importAlone(path));
    expect([path, row.name, opening(row.description)]).toEqual([path, name, description!.trim()]);
  }
});
