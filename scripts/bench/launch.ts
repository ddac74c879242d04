import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "../programs.ts";
import { prepareAppCommand } from "../runtime/app-command.ts";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";
import { type Desktop, openDesktop, type Running, startElectron } from "./desktop.ts";
import { BLANK_IS_DRAWN, LIST_IS_DRAWN, READ_EVERY_ROW } from "./launch-scripts.ts";
import { type Project, scratchProject } from "./project.ts";
import { importAndEnable, REFERENCES, skillName, writeSkills } from "./skills.ts";

const ENABLED = 200;
/** One more is edited before each launch. It is among the first rows, which are in view. */
const IN_VIEW = 8;
const PROBE = join(import.meta.dirname, "launch-probe.cjs");
const FLOOR = join(import.meta.dirname, "launch-floor.cjs");

const BLANK_MAIN = `
const { app, BrowserWindow } = require("electron");
app.setPath("userData", require("node:path").join(__dirname, "data"));
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 820 }).loadFile("index.html"));
`;

function start(command: Command, { env }: Desktop, scripts: string[]): Running {
  return startElectron(command, { ...env, PROBE_SCRIPTS: JSON.stringify(scripts) });
}

/** Keeps the size and the time, so that only hashing can tell. Doing it again undoes it. */
function flipLastByte({ cwd }: Project, name: string): void {
  const path = join(cwd, ".codeagent", "skills", name, "references", "examples.md");
  const { atime, mtime } = statSync(path);
  const bytes = readFileSync(path);
  bytes.writeUInt8(bytes.readUInt8(bytes.length - 1) ^ 1, bytes.length - 1);
  writeFileSync(path, bytes);
  utimesSync(path, atime, mtime);
}

function assertRows(rows: unknown, atLeast: number, edited: string): void {
  assert(Array.isArray(rows) && rows.length >= atLeast, `Too few rows: ${JSON.stringify(rows)}`);
  for (const [index, row] of rows.entries()) {
    const name = skillName(index);
    assert.match(row, new RegExp(`^${name}${name === edited ? "Changed" : "Enabled"}`));
  }
}

function writeApp(folder: string, main: string): string {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "blank", main: "main.cjs" }));
  writeFileSync(join(folder, "main.cjs"), main);
  writeFileSync(join(folder, "index.html"), "<!doctype html><title>Blank</title>");
  return folder;
}

export const launch: Benchmark = {
  target: { ratio: 1.25 },
  rounds: 15,
  async prepare(folder: string): Promise<Pair> {
    const project = scratchProject(folder);
    importAndEnable(project, writeSkills(join(folder, "source"), ENABLED + 1, REFERENCES));
    const app = await prepareAppCommand(["--require", PROBE]);
    const blank = app.with(-1, writeApp(join(folder, "blank"), BLANK_MAIN)) as Command;
    const bare = app.with(
      -1,
      writeApp(join(folder, "floor"), readFileSync(FLOOR, "utf8")),
    ) as Command;
    const desktop = await openDesktop(project);

    let round = 0;
    let edited = "";
    /** What is left of the last launch once its clock has stopped. */
    let windUp = async (): Promise<unknown> => undefined;

    function plain(label: string, command: Command): Contender {
      return {
        label,
        reset: () => windUp(),
        async run(): Promise<void> {
          const running = start(command, desktop, [BLANK_IS_DRAWN]);
          await running.next();
          windUp = (): Promise<unknown> => running.closed;
        },
      };
    }

    return {
      subject: {
        label: `Launch to a list of ${ENABLED} enabled skills`,
        async reset(): Promise<void> {
          await windUp();
          edited = skillName(round++ % IN_VIEW);
          flipLastByte(project, edited);
        },
        async run(): Promise<void> {
          const command: Command = [...app, "--workspace", project.cwd];
          const running = start(command, desktop, [LIST_IS_DRAWN, READ_EVERY_ROW]);
          const firstRows = await running.next();
          windUp = async (): Promise<void> => {
            assertRows(firstRows, IN_VIEW, edited);
            assertRows(await running.next(), ENABLED + 1, edited);
            await running.closed;
            flipLastByte(project, edited);
          };
        },
      },
      baseline: plain("Launch to a blank Electron window", blank),
      floor: plain("a bare window that hashes and lists them", [
        ...bare,
        join(project.cwd, ".codeagent", "skills"),
      ]),
      finish: () => windUp().finally(desktop.close),
    };
  },
};
