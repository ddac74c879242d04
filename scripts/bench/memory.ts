import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { create } from "tar";
import { CLI } from "../paths.ts";
import type { Ceiling, Reading } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { assertEnabled, skillName, writeLargeSkill } from "./skills.ts";

const ID = skillName(0);
const PROBE = join(import.meta.dirname, "memory-probe.cjs");

/** A child's peak starts at its parent's size, so a small process stands between the CLI and us. */
const RELAY = `child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: "inherit" })`;

const PROBED_CLI = ["-e", RELAY, "--", "--require", PROBE, CLI];

/** Runs a command, and notes its peak. */
type Run = (...args: string[]) => string;

/** For a package at the size limit, in a project with two linked agents. */
function peakMemory(files: number, work: (run: Run, source: string) => void): Ceiling {
  return {
    most: 300,
    unit: "MB",
    async read(folder: string): Promise<Reading[]> {
      const project = scratchProject(folder);
      const readings: Reading[] = [];

      function run(...args: string[]): string {
        const output = project.node([...PROBED_CLI, ...args, "--json"]);
        const kibibytes = Number(readFileSync(join(project.cwd, "peak-memory"), "utf8"));
        const value = (kibibytes * 1024) / 1e6;
        readings.push({ label: `${args[0]} of 100 MiB in ${files} files`, value });
        return output;
      }

      project.plugseal(["link", "claude"]);
      project.plugseal(["link", "codex"]);
      work(run, writeLargeSkill(join(folder, "source"), files, 100));
      assertEnabled(project, 1);
      return readings;
    },
  };
}

function install(run: Run, source: string): string {
  const { digest } = JSON.parse(run("review", source));
  run("install", source, "--accept", digest);
  return digest;
}

function everyDay(run: Run, source: string): void {
  const digest = install(run, source);
  run("list");
  run("verify");
  run("disable", ID);
  run("enable", ID, "--accept", digest);
}

function fromTarball(run: Run, source: string): void {
  const file = `${source}.tgz`;
  create({ file, cwd: dirname(source), gzip: true, sync: true }, [ID]);
  install(run, file);
}

function updateEveryFile(run: Run, source: string): void {
  install(run, source);
  for (const name of readdirSync(source).filter((each) => each !== "SKILL.md")) {
    writeFileSync(join(source, name), "Edit", { flag: "r+" });
  }
  const { digest } = JSON.parse(run("update", ID));
  run("update", ID, "--accept", digest);
}

export const memoryFewFiles: Ceiling = peakMemory(2, everyDay);
export const memoryManyFiles: Ceiling = peakMemory(5000, everyDay);
export const memoryTarball: Ceiling = peakMemory(5000, fromTarball);
export const memoryUpdate: Ceiling = peakMemory(200, updateEveryFile);
