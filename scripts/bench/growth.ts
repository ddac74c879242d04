import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";
import { type Project, scratchProject } from "./project.ts";
import { assertEnabled, importAndEnable, writeLargeSkill, writeSkills } from "./skills.ts";

/** The same work at two sizes. The larger is at or near the limit, where growth would show most. */
function tenfold(
  size: number,
  contenderOf: (folder: string, size: number) => Contender,
): Benchmark {
  return {
    target: { ratio: 11 },
    rounds: 5,
    prepare: (folder: string): Pair => ({
      subject: contenderOf(join(folder, "large"), size * 10),
      baseline: contenderOf(join(folder, "small"), size),
    }),
  };
}

function wholeLife(label: string, project: Project, source: string, amount: number): Contender {
  return {
    label: `Import, enable, deliver, list and verify ${label}`,
    reset(): void {
      project.empty();
      project.plugseal(["link", "claude"]);
    },
    run(): void {
      importAndEnable(project, source);
      assertEnabled(project, amount);
      project.plugseal(["verify"]);
    },
  };
}

export const moreExtensions: Benchmark = tenfold(200, (folder, amount) => {
  const source = writeSkills(join(folder, "source"), amount);
  return wholeLife(`${amount} skills`, scratchProject(folder), source, amount);
});

export const moreFiles: Benchmark = tenfold(500, (folder, files) => {
  const source = writeLargeSkill(join(folder, "source"), files, files / 250);
  return wholeLife(`a skill of ${files} files`, scratchProject(folder), source, 1);
});

export const moreEvents: Benchmark = tenfold(12_000, (folder, amount) => {
  const project = scratchProject(folder);
  const detail = { extension: "skill:notes", digest: "0".repeat(64) };
  const ts = new Date().toISOString();
  const line = JSON.stringify({ schema: 1, ts, kind: "enabled", workspace: project.cwd, detail });
  const journal = join(project.env.PLUGSEAL_HOME ?? "", "audit");
  mkdirSync(journal, { recursive: true });
  writeFileSync(join(journal, "events.jsonl"), `${line}\n`.repeat(amount));
  return {
    label: `audit of ${amount} events`,
    run: () => assert.match(project.plugseal(["audit", "--all"]), /skill:notes/),
  };
});
