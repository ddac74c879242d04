import assert from "node:assert/strict";
import { join } from "node:path";
import { prepareAppCommand } from "../runtime/app-command.ts";
import type { Ceiling, Reading } from "./benchmark.ts";
import { openDesktop, startElectron } from "./desktop.ts";
import { type Project, scratchProject } from "./project.ts";
import { writeLargeSkill } from "./skills.ts";

const FILES = 5000;

/** Starts the app with a probe that picks a large skill, and gives what it prints. */
async function probe(name: string, folder: string, project: Project): Promise<unknown> {
  const source = writeLargeSkill(join(folder, "source"), FILES, 100);
  const app = await prepareAppCommand(["--require", join(import.meta.dirname, name)]);
  const desktop = await openDesktop(project);
  try {
    const env = { ...desktop.env, PROBE_SOURCE: source };
    const running = startElectron([...app, "--workspace", project.cwd], env);
    const printed = await running.next();
    await running.closed;
    return printed;
  } finally {
    desktop.close();
  }
}

export const stall: Ceiling = {
  most: 100,
  unit: "ms",
  async read(folder: string): Promise<Reading[]> {
    const project = scratchProject(folder);
    const value = Number(await probe("stall-probe.cjs", folder, project));
    assert.match(project.plugseal(["list"]), /skill-0000 .* disabled/);
    const label = `Longest pause of main while 100 MiB in ${FILES} files is reviewed and imported`;
    return [{ label, value }];
  },
};

export const searchStall: Ceiling = {
  most: 200,
  unit: "ms",
  async read(folder: string): Promise<Reading[]> {
    const pauses = await probe("search-probe.cjs", folder, scratchProject(folder));
    return Object.entries(pauses as Record<string, number>).map(([step, value]) => ({
      label: `Longest pause of the page, with ${FILES} files, to ${step}`,
      value,
    }));
  },
};
