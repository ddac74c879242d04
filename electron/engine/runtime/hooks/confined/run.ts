import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Refusal } from "../../../../../shared/failure.ts";
import { toFailure } from "../../../base/files/system-error.ts";
import type { Command } from "../../../base/process/tree.ts";
import { outputOf } from "../grants.ts";
import { type Ended, hookFailure } from "../verdict.ts";
import { adviceOnExports, adviceOnFailure } from "./advice.ts";
import { passOnExports } from "./exports.ts";
import type { Owner } from "./owner.ts";
import { type Confined, confineHook } from "./start.ts";

export interface ConfinedRun {
  command: Command;
  /** Passes on what the hook left for the agent, and explains a failure. */
  finish(ended: Ended): Ended;
}

/** What bubblewrap or Seatbelt says when it did not get as far as the hook. */
const NOT_SET_UP = /^(bwrap: (?!execvp)|sandbox-exec: (?!execvp))/;

export function transcriptIn(event: string): string | undefined {
  const transcript = outputOf(event)?.transcript_path;
  return typeof transcript === "string" ? transcript : undefined;
}

function started(given: Command, owner: Owner, input: string): Confined {
  try {
    return confineHook(given, owner, { transcript: transcriptIn(input) });
  } catch (error) {
    if ((error as Error).message === "There is no such program.") {
      throw hookFailure(`It did not start: there is no ${given.command}.`);
    }
    // This is no failure of the hook's, so a guard has to block.
    const { message, hint } = toFailure(error);
    throw new Refusal("denied", message, hint);
  }
}

/** Its answer, with a message for the user, where that leaves the answer as it was meant. */
function withMessage(stdout: string, message: string): string {
  const output = stdout.trim() === "" ? {} : outputOf(stdout);
  if (output === undefined) {
    return `${stdout}\n${message}\n`;
  }
  const systemMessage = [output.systemMessage, message].filter(Boolean).join("\n");
  return JSON.stringify({ ...output, systemMessage });
}

interface Exporting {
  env: Record<string, string>;
  /** Passes on what the hook exported, and adds to its answer if any was left out. */
  passOn(stdout: string): string;
}

/** Gives a hook a `CLAUDE_ENV_FILE` of its own, in the plugin's data folder. */
export function exporting(env: Record<string, string>, owner: Owner): Exporting {
  const { CLAUDE_ENV_FILE: target } = env;
  if (!target) {
    return { env, passOn: (stdout) => stdout };
  }
  const written = join(owner.data, `.plugseal-env.${randomUUID()}`);
  return {
    env: { ...env, CLAUDE_ENV_FILE: written },
    passOn: (stdout) =>
      passOnExports(written, target) ? withMessage(stdout, adviceOnExports(owner)) : stdout,
  };
}

/** One run of a hook that Node starts. `input` is the event. */
export function confinedRun(given: Command, owner: Owner, input: string): ConfinedRun {
  const { env, passOn } = exporting(given.env, owner);
  const { command } = started({ ...given, env }, owner, input);

  function finish({ code, stdout, stderr }: Ended): Ended {
    if (code === 1 && NOT_SET_UP.test(stderr)) {
      const message = `It was approved as confined, and could not be confined. ${stderr.trim()}`;
      throw new Refusal("denied", message, "Try again. If it goes on, report it.");
    }
    const advice = adviceOnFailure(owner, code, stderr);
    return {
      code,
      stdout: passOn(stdout),
      stderr: advice === undefined ? stderr : `${stderr.trimEnd()}\n${advice}\n`,
    };
  }

  return { command, finish };
}
