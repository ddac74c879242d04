import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Pair } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { assertEnabled, importAndEnable, REFERENCES, skillName, writeSkills } from "./skills.ts";

const EXTENSIONS = 200;

export const startCheck: Benchmark = {
  target: { ratio: 3 },
  rounds: 41,
  prepare(folder: string): Pair {
    const project = scratchProject(folder);
    importAndEnable(project, writeSkills(join(folder, "source"), EXTENSIONS, REFERENCES));
    assertEnabled(project, EXTENSIONS);
    project.plugseal(["link", "claude"]);
    const args = ["hook", "--agent", "claude", "--event", "SessionStart", "-C", project.cwd];
    const event = { hook_event_name: "SessionStart", source: "startup", cwd: project.cwd };
    const check = (): string => project.plugseal(args, JSON.stringify(event));
    const lastSkill = join(project.cwd, ".claude", "skills", skillName(EXTENSIONS - 1));
    return {
      subject: {
        label: `the check at a session's start, with ${EXTENSIONS} skills of three files`,
        run: () => assert.equal(check(), ""),
      },
      baseline: { label: "node -e 0", run: () => project.node(["-e", "0"]) },
      // The check has to be live for its time to mean anything.
      async finish(): Promise<void> {
        appendFileSync(join(lastSkill, "SKILL.md"), "Edited.\n");
        assert.match(check(), /has been put back/);
      },
    };
  },
};
