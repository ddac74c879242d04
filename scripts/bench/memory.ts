import assert from "node:assert/strict";
import {
  appendFileSync,
  createWriteStream,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { create } from "tar";
import { ZipFile } from "yazl";
import { CLI } from "../paths.ts";
import type { Ceiling, Reading } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { assertEnabled, skillName, writeLargeSkill } from "./skills.ts";

const ID = skillName(0);
const PROBE = join(import.meta.dirname, "memory-probe.cjs");

/** A child's peak starts at its parent's size, so a small process stands between the CLI and us. */
const RELAY = `process.exitCode = child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: "inherit" }).status ?? 1`;

const PROBED = ["-e", RELAY, "--", "--require", PROBE];

/** Holds what it reads, as a review has to if it is to install the bytes that it showed. */
const READ_AND_HASH = `
const { readdirSync, readFileSync } = require("node:fs");
const held = readdirSync(process.argv[1]).map((name) => readFileSync(process.argv[1] + "/" + name));
for (const bytes of held) require("node:crypto").hash("sha256", bytes);
`;

/** Runs a command, and notes its peak. */
type Run = (...args: string[]) => string;
type Work = (run: Run, source: string, installed: string) => void | Promise<void>;

function labelOf(args: string[]): string {
  return args.filter((word, at) => at === 0 || word.startsWith("--")).join(" ");
}

/** For a package at the size limit, in a project with two linked agents. */
function peakMemory(files: number, work: Work): Ceiling {
  return {
    most: 250,
    unit: "MB",
    async read(folder: string): Promise<Reading[]> {
      const project = scratchProject(folder);
      const source = writeLargeSkill(join(folder, "source"), files, 100);
      const readings: Reading[] = [];

      function measured(what: string, args: string[], isFloor?: true): string {
        try {
          return project.node([...PROBED, ...args]);
        } finally {
          const kibibytes = Number(readFileSync(join(project.cwd, "peak-memory"), "utf8"));
          const value = (kibibytes * 1024) / 1e6;
          readings.push({ label: `${what}, 100 MiB in ${files} files`, value, isFloor });
        }
      }

      measured("a read and hash", ["-e", READ_AND_HASH, source], true);
      const installed = join(project.cwd, ".codeagent", "skills", ID);
      project.plugseal(["link", "claude"]);
      project.plugseal(["link", "codex"]);
      await work((...args) => measured(labelOf(args), [CLI, ...args]), source, installed);
      assertEnabled(project, 1);
      return readings;
    },
  };
}

function install(run: Run, source: string): string {
  const { digest } = JSON.parse(run("review", source, "--json"));
  run("install", source, "--accept", digest, "--json");
  return digest;
}

function everyDay(run: Run, source: string): void {
  const digest = install(run, source);
  run("list", "--json");
  run("verify", "--json");
  run("disable", ID, "--json");
  run("enable", ID, "--accept", digest, "--json");
}

/** SKILL.md names the file, so that it is also searched for hosts and for other files. */
function outsideLatin1(run: Run, source: string): void {
  const path = join(source, "note-1.md");
  const line = "第一步: read the change and say what it is for.\n";
  writeFileSync(path, line.repeat(statSync(path).size / Buffer.byteLength(line)));
  appendFileSync(join(source, "SKILL.md"), "Read note-1.md.\n");
  everyDay(run, source);
}

function fromTarball(run: Run, source: string): void {
  const file = `${source}.tgz`;
  create({ file, cwd: dirname(source), gzip: true, sync: true }, [ID]);
  install(run, file);
}

async function fromZip(run: Run, source: string): Promise<void> {
  const zip = new ZipFile();
  for (const name of readdirSync(source)) {
    zip.addFile(join(source, name), `${ID}/${name}`);
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(`${source}.zip`));
  install(run, `${source}.zip`);
}

function updateEveryFile(run: Run, source: string): void {
  const first = install(run, source);
  for (const name of readdirSync(source).filter((each) => each !== "SKILL.md")) {
    writeFileSync(join(source, name), "Edit", { flag: "r+" });
  }
  const { digest } = JSON.parse(run("update", ID, "--json"));
  // As text it prints the diff, and then fails, since there is nobody to ask.
  assert.throws(() => run("update", ID), { stdout: /\+ Edit/ });
  run("update", ID, "--accept", digest, "--json");
  run("rollback", ID, "--accept", first, "--json");
}

function editedByHand(run: Run, source: string, installed: string): void {
  install(run, source);
  writeFileSync(join(installed, "note-1.md"), "Edit", { flag: "r+" });
  assert.throws(() => run("verify", "--json"), { stdout: /"changed"/ });
  run("review", ID, "--json");
  run("restore", ID, "--json");
}

export const memoryEdited: Ceiling = peakMemory(2, editedByHand);
export const memoryFewFiles: Ceiling = peakMemory(2, everyDay);
export const memoryManyFiles: Ceiling = peakMemory(5000, everyDay);
export const memoryWide: Ceiling = peakMemory(2, outsideLatin1);
export const memoryTarball: Ceiling = peakMemory(5000, fromTarball);
export const memoryZip: Ceiling = peakMemory(2, fromZip);
export const memoryUpdate: Ceiling = peakMemory(200, updateEveryFile);
export const memoryUpdateFew: Ceiling = peakMemory(2, updateEveryFile);
