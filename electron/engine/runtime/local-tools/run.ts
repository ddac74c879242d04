import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { reviewAndEnable } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import type { LocalTool } from "../../../../shared/local-tool.ts";
import { removeTree, withStaged } from "../../base/files/staging.ts";
import { errnoOf } from "../../base/files/system-error.ts";
import { createSnapshot, type Snapshot } from "../../base/snapshot/snapshot.ts";
import { isPlugsealVariable } from "../../formats/environment.ts";
import { readSealed } from "../../state/store.ts";
import { type Approved, codeOf, type Tool } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { interpreterOf, obstacleTo } from "../../trust/tool-obstacles.ts";
import { commandFor, hintFor } from "../confinement/approved-code.ts";
import { runToEnd } from "../hooks/run.ts";
import { type Ended, hookFailure } from "../hooks/verdict.ts";
import type { Launch } from "../servers/launch.ts";

interface ToolRun {
  /** The folder that it works on. */
  project: string;
  policy?: Policy;
  args: string[];
  /** For its standard input. */
  input: string;
  limitMs: number;
  signal?: AbortSignal;
}

const MAX_STREAM_MIB = 4;
/** Far longer than any run may take. */
const ABANDONED_MS = 60 * 60 * 1000;

export function assertRunsHere({ sealed, contribution }: Approved<Tool>): void {
  const obstacle = obstacleTo(contribution);
  if (obstacle !== undefined) {
    const message = `The tool ${contribution.name} of ${sealed.id} cannot run here.`;
    throw new Refusal("requirement-unmet", message, obstacle.reason);
  }
}

/** From the sealed copy, hashed again: a long-running caller may have read it hours ago. */
async function contractFiles({ sealed, contribution }: Approved<Tool>): Promise<Snapshot> {
  const { root, entry, files } = contribution;
  const { approval } = sealed.record;
  const snapshot = approval && (await readSealed(sealed.workspace.home, approval));
  const covered = [...new Set([entry, ...files])].map((path) => {
    const file = snapshot?.files.get(posix.join(root, path));
    if (file === undefined) {
      const message = `The sealed copy of ${sealed.id} is damaged or gone.`;
      throw new Refusal("no-sealed-copy", message, reviewAndEnable(sealed));
    }
    // Execute bits are outside the digest, so the approved ones count.
    return { ...file, path, executable: approval?.executables.includes(file.path) ?? false };
  });
  return createSnapshot(covered);
}

function declaredEnvironment({ env }: LocalTool): Record<string, string> {
  const variables = env.flatMap((name) => {
    const value = process.env[name];
    return value === undefined || isPlugsealVariable(name) ? [] : [[name, value]];
  });
  return Object.fromEntries(variables);
}

function launchIn(cwd: string, tool: LocalTool, args: string[]): Launch {
  const entry = join(cwd, tool.entry);
  const env = declaredEnvironment(tool);
  const interpreter = tool.runtime === "executable" ? undefined : interpreterOf(tool.runtime);
  if (interpreter === undefined) {
    return { command: entry, args, cwd, env };
  }
  const { command } = interpreter;
  return { command, args: [entry, ...args], cwd, env: { ...env, ...interpreter.env } };
}

/** Clears away what a killed Plugseal left there. */
function runsFolder(home: string): string {
  const folder = join(home, "runs");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats !== undefined && Date.now() - stats.mtimeMs > ABANDONED_MS) {
      removeTree(path);
    }
  }
  return folder;
}

/**
 * Each run has its own copy of the contract's files. So a tool cannot come to depend on a file that
 * its approval does not cover, and what it writes there reaches neither the store nor the next run.
 */
export async function runLocalTool(tool: Approved<Tool>, run: ToolRun): Promise<Ended> {
  const { project, policy, args, input, limitMs, signal } = run;
  const { sealed, contribution } = tool;
  assertRunsHere(tool);
  const code = codeOf(sealed, `tool:${contribution.name}`);
  const files = await contractFiles(tool);

  function commandIn(folder: string): Launch {
    const launch = launchIn(folder, contribution, args);
    try {
      return commandFor(code, launch, project, { data: [folder], policy });
    } catch (error) {
      const errno = error instanceof Refusal ? undefined : errnoOf(error);
      throw errno === undefined ? error : hookFailure(`It did not start: ${errno}.`);
    }
  }

  const ended = await withStaged(runsFolder(sealed.workspace.home), files, "read-only", (folder) =>
    runToEnd(commandIn(folder), input, limitMs, { streamMib: MAX_STREAM_MIB, signal }),
  );
  const hint = ended.code === 0 ? undefined : hintFor(code, ended.stderr, project, { policy });
  const note = hint && `From Plugseal, for the user to decide. ${hintText(hint)}`;
  return note ? { ...ended, stderr: `${ended.stderr.trimEnd()}\n${note}` } : ended;
}
