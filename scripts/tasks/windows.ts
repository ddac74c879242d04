import { whyNoNamespace } from "../agents/namespace.ts";
import { buildTargets } from "../build/targets.ts";
import { isOnPath, PLAYWRIGHT, runProgram } from "../programs.ts";
import { condaForgeHasRuntime } from "../runtime/conda-forge.ts";
import { powershellFolder } from "../runtime/powershell.ts";
import { requirePrograms } from "../runtime/system-packages.ts";
import { windowsNodeFolder } from "../runtime/wine.ts";
import { TaskFailure } from "../task-failure.ts";

/** Runs the CLI under Node for Windows, in Wine. Arguments go to Playwright. */
export async function run(args: string[]): Promise<number> {
  if (!condaForgeHasRuntime() || !isOnPath("micromamba")) {
    throw new TaskFailure("These cases need x64 Linux, and micromamba on PATH to fetch programs.");
  }
  await requirePrograms(["ip", "nsenter", "unshare", "wine"]);
  const reason = whyNoNamespace();
  if (reason !== undefined) {
    throw new TaskFailure(reason);
  }
  // Now, so that no download counts towards a case's time.
  windowsNodeFolder();
  powershellFolder();
  await buildTargets(["cli", "guests"]);
  return runProgram([...PLAYWRIGHT, "--config", "e2e/windows", ...args]);
}
