import { join } from "node:path";
import type { Benchmark, Pair } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { assertEnabled, importAndEnable, REFERENCES, writeSkills } from "./skills.ts";

const EXTENSIONS = 20;

export const list: Benchmark = {
  target: { ratio: 2.2 },
  rounds: 41,
  prepare(folder: string): Pair {
    const project = scratchProject(folder);
    importAndEnable(project, writeSkills(join(folder, "source"), EXTENSIONS, REFERENCES));
    assertEnabled(project, EXTENSIONS);
    return {
      subject: {
        label: `list --json of ${EXTENSIONS} enabled skills`,
        run: () => project.plugseal(["list", "--json"]),
      },
      baseline: { label: "node -e 0", run: () => project.node(["-e", "0"]) },
    };
  },
};
