import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { snapshotOf } from "../../../testing/scratch.ts";
import { findFindings } from "../../review/findings/find.ts";
import { readSkill } from "./read.ts";

const DATA = fileURLToPath(new URL("../../../../../shared/data/skills", import.meta.url));

beforeEach(({ skip }) => {
  skip(!existsSync(DATA), "The published skills are not in ../shared/data/skills.");
});

function publishedSkills() {
  const rows = readFileSync(join(DATA, "expected.tsv"), "utf8").split("\n");
  return rows
    .map((row) => row.split("\t"))
    .filter(([path]) => /skill\.md$/i.test(path))
    .map(([path, name, description60, tags]) => {
      const text = readFileSync(join(DATA, path), "utf8");
      const snapshot = snapshotOf({ "SKILL.md": text });
      const extension = readSkill(snapshot, {
        manifestPath: "SKILL.md",
        folderName: basename(dirname(path)),
        mode: "folder",
        strict: false,
        inPlace: false,
      });
      return { path, name, description60, tags: tags.split(","), text, snapshot, extension };
    });
}

test("every published skill has its expected name and description", () => {
  const skills = publishedSkills();
  expect(skills).toHaveLength(150);
  for (const { path, name, description60, tags, extension } of skills) {
    const start = [...extension.description.replace(/\s+/g, " ")].slice(0, 60).join("");
    expect([extension.name, start.trim()], path).toEqual([name, description60.trim()]);
    expect(extension.derived.includes("name"), path).toBe(tags.includes("derived-name"));
    expect(extension.warnings.length > 0, path).toBe(tags.includes("repaired"));
  }
});

test("published skills have the high findings that their content calls for, and no others", () => {
  for (const { path, tags, text, snapshot, extension } of publishedSkills()) {
    const findings = findFindings(snapshot, extension);
    const high = findings.filter(({ severity }) => severity === "high").map(({ code }) => code);
    const frontmatter = text.split(/^---/m)[1] ?? "";
    const expected = [
      tags.includes("dynamic-shell") && "dynamic-shell",
      tags.includes("hooks") && "frontmatter-hooks",
      /^allowed-tools:(.|\n {2}-)*\bBash\b/m.test(frontmatter) && "pre-approved-shell",
    ];
    expect([...new Set(high)], path).toEqual(expected.filter(Boolean));
    expect(
      findings.map(({ code }) => code),
      path,
    ).not.toContain("hidden-character");
  }
});
