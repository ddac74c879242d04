import assert from "node:assert/strict";
import { join } from "node:path";
import { prepareAppCommand } from "../runtime/app-command.ts";
import type { Ceiling, Reading } from "./benchmark.ts";
import { openDesktop, startElectron } from "./desktop.ts";
import { scratchProject } from "./project.ts";
import { writeLargeSkill } from "./skills.ts";

const FILES = 5000;
const PROBE = join(import.meta.dirname, "stall-probe.cjs");

export const stall: Ceiling = {
  most: 100,
  unit: "ms",
  async read(folder: string): Promise<Reading[]> {
    const project = scratchProject(folder);
    const source = writeLargeSkill(join(folder, "source"), FILES, 100);
    const app = await prepareAppCommand(["--require", PROBE]);
    const desktop = await openDesktop(project);
    try {
      const env = { ...desktop.env, PROBE_SOURCE: source };
      const running = startElectron([...app, "--workspace", project.cwd], env);
      const value = Number(await running.next());
      await running.closed;
      assert.match(project.plugseal(["list"]), /skill-0000 .* disabled/);
      const label = `Longest pause of main while 100 MiB in ${FILES} files is reviewed and imported`;
      return [{ label, value }];
    } finally {
      desktop.close();
    }
  },
};
