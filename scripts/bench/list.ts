import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Pair } from "./benchmark.ts";
import { type Project, scratchProject } from "./project.ts";

const EXTENSIONS = 20;

export const list: Benchmark = {
  target: { ratio: 2.2 },
  rounds: 41,
  prepare(folder: string): Pair {
    const source = join(folder, "source");
    for (let index = 0; index < EXTENSIONS; index++) {
      writeSkill(source, `skill-${index}`);
    }
    const project = scratchProject(folder);
    enableAll(project, source);
    return {
      subject: {
        label: `list --json of ${EXTENSIONS} enabled skills`,
        run: () => project.plugseal(["list", "--json"]),
      },
      baseline: { label: "node -e 0", run: () => project.node(["-e", "0"]) },
    };
  },
};

function writeSkill(source: string, name: string): void {
  const folder = join(source, name);
  const body = `Step for ${name}: read the change and say what it is for.\n`.repeat(80);
  mkdirSync(join(folder, "references"), { recursive: true });
  writeFileSync(
    join(folder, "SKILL.md"),
    `---\nname: ${name}\ndescription: Explains a change.\n---\n${body}`,
  );
  writeFileSync(join(folder, "references", "checklist.md"), body);
  writeFileSync(join(folder, "references", "examples.md"), body);
}

function enableAll(project: Project, source: string): void {
  const { imported }: { imported: { id: string; digest: string }[] } = JSON.parse(
    project.plugseal(["import", source, "--all", "--json"]),
  );
  const ids = imported.map(({ id }) => id);
  const digests = imported.map(({ digest }) => digest);
  project.plugseal(["enable", ...ids, "--accept", ...digests]);

  const { extensions }: { extensions: { status: string }[] } = JSON.parse(
    project.plugseal(["list", "--json"]),
  );
  assert.equal(extensions.filter(({ status }) => status === "enabled").length, EXTENSIONS);
}
