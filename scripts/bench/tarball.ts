import assert from "node:assert/strict";
import { join } from "node:path";
import spawn from "cross-spawn";
import { extract } from "tar";
import { ROOT } from "../paths.ts";
import type { Benchmark, Pair } from "./benchmark.ts";
import { scratchProject } from "./project.ts";
import { importAndEnable, writeSkills } from "./skills.ts";

const EXTENSIONS = 20;

/** Without V8's compiled code, as if another Node had built it. Returns its CLI. */
function unpackTarball(folder: string): string {
  const words = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  const { status, stdout, stderr } = spawn.sync("npm", words, { cwd: ROOT, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  const file = join(folder, stdout.trim().split("\n").at(-1) ?? "");
  extract({ file, cwd: folder, sync: true, filter: (path) => !path.endsWith(".cache") });
  return join(folder, "package", "dist", "cli", "plugseal.cjs");
}

/** A short list, since that is where the start counts most. */
export const listFromTarball: Benchmark = {
  target: { ratio: 1.05 },
  rounds: 41,
  prepare(folder: string): Pair {
    const project = scratchProject(folder);
    importAndEnable(project, writeSkills(join(folder, "source"), EXTENSIONS));
    const installed = unpackTarball(folder);
    assert.equal(project.node([installed, "list"]), project.plugseal(["list"]));
    return {
      subject: {
        label: `list of ${EXTENSIONS} enabled skills, from the tarball`,
        run: () => project.node([installed, "list"]),
      },
      baseline: { label: "The same from the checkout", run: () => project.plugseal(["list"]) },
    };
  },
};
