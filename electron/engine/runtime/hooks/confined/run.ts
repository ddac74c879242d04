import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Refusal } from "../../../../../shared/failure.ts";
import type { Command } from "../../../base/process/tree.ts";
import { ENV_FILE_STEM } from "../../../delivery/whole/confined-wrapper.ts";
import { outputOf } from "../grants.ts";
import { type Ended, hookFailure } from "../verdict.ts";
import { adviceOnExports, adviceOnFailure } from "./advice.ts";
import { passOnExports } from "./exports.ts";
import type { Owner } from "./owner.ts";
import { type Confined, confineHook } from "./start.ts";
import { exchangeState } from "./state-files.ts";

export interface ConfinedRun {
  command: Command;
  /** Passes on what the hook left for the agent and the project, and explains a failure. */
  finish(ended: Ended): Ended;
}

/** What bubblewrap or Seatbelt says when it did not get as far as the hook. */
const NOT_SET_UP = /^(bwrap: (?!execvp)|sandbox-exec: (?!execvp))/;

function started(given: Command, owner: Owner, input: string): Confined {
  const transcript = outputOf(input)?.transcript_path;
  try {
    return confineHook(given, owner, typeof transcript === "string" ? transcript : undefined);
  } catch (error) {
    const isMissing = (error as Error).message === "There is no such program.";
    throw isMissing ? hookFailure(`It did not start: there is no ${given.command}.`) : error;
  }
}

/** Its answer, with a message for the user, where that leaves the answer as it was meant. */
export function withMessage(stdout: string, message: string): string {
  const output = stdout.trim() === "" ? {} : outputOf(stdout);
  if (output === undefined) {
    return `${stdout}\n${message}\n`;
  }
  const systemMessage = [output.systemMessage, message].filter(Boolean).join("\n");
  return JSON.stringify({ ...output, systemMessage });
}

/** One run of a hook that Node starts. `input` is the event. */
export function confinedRun(given: Command, owner: Owner, input: string): ConfinedRun {
  const { CLAUDE_ENV_FILE: target } = given.env;
  const written = join(owner.data, `${ENV_FILE_STEM}${randomUUID()}`);
  const env = target ? { ...given.env, CLAUDE_ENV_FILE: written } : given.env;
  const { command, state } = started({ ...given, env }, owner, input);

  function finish({ code, stdout, stderr }: Ended): Ended {
    if (code === 1 && NOT_SET_UP.test(stderr)) {
      const message = `It was approved as confined, and could not be confined. ${stderr.trim()}`;
      throw new Refusal("denied", message, "Try again. If it goes on, report it.");
    }
    if (state !== undefined) {
      exchangeState(state);
    }
    const isCut = target ? passOnExports(written, target) : false;
    const advice = code === 0 ? undefined : adviceOnFailure(owner, stderr);
    return {
      code,
      stdout: isCut ? withMessage(stdout, adviceOnExports(owner)) : stdout,
      stderr: advice === undefined || code === 2 ? stderr : `${stderr.trimEnd()}\n${advice}\n`,
    };
  }

  return { command, finish };
}
