import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../paths.ts";
import type { Ceiling, Reading } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { assertEnabled, skillName, writeLargeSkill } from "./skills.ts";

const PROBE = join(import.meta.dirname, "memory-probe.cjs");

/** A child's peak starts at its parent's size, so a small process stands between the CLI and us. */
const RELAY = `child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: "inherit" })`;

const PROBED_CLI = ["-e", RELAY, "--", "--require", PROBE, CLI];

/** The most that any command holds, for a package at the size limit in few files or in many. */
function peakMemory(files: number): Ceiling {
  return {
    most: 300,
    unit: "MB",
    async read(folder: string): Promise<Reading[]> {
      const project = scratchProject(folder);
      const source = writeLargeSkill(join(folder, "source"), files, 100);
      const id = skillName(0);
      const readings: Reading[] = [];

      function run(...args: string[]): string {
        const output = project.node([...PROBED_CLI, ...args, "--json"]);
        const kibibytes = Number(readFileSync(join(project.cwd, "peak-memory"), "utf8"));
        const label = `${args[0]} of 100 MiB in ${files} files`;
        readings.push({ label, value: (kibibytes * 1024) / 1e6 });
        return output;
      }

      project.plugseal(["link", "claude"]);
      project.plugseal(["link", "codex"]);
      const { digest } = JSON.parse(run("review", source));
      run("install", source, "--accept", digest);
      run("list");
      run("verify");
      run("disable", id);
      run("enable", id, "--accept", digest);
      assertEnabled(project, 1);
      return readings;
    },
  };
}

export const memoryFewFiles: Ceiling = peakMemory(2);
export const memoryManyFiles: Ceiling = peakMemory(5000);
