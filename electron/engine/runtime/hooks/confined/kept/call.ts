/** One call of a hook, from its wrapper to a kept sandbox and back. */
import { readFileSync, readlinkSync } from "node:fs";
import type { Command } from "../../../../base/process/tree.ts";
import type { Wrapped } from "../../../../delivery/whole/hook-wrapper.ts";
import { denying } from "../../answer.ts";
import { watchForAsync } from "../../async-line.ts";
import { adviceOnFailure } from "../advice.ts";
import type { Owner } from "../owner.ts";
import { exporting, transcriptIn } from "../run.ts";
import { variablesFor } from "../start.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Caller } from "./slots.ts";
import { linkTranscript } from "./transcripts.ts";

/** What the agent started the wrapper with. */
export interface Asked extends Command {
  name: string;
}

export interface Call {
  caller: Caller;
  asked: Asked;
  wrapped: Wrapped;
  owner: Owner;
}

/** Read from the system, so that no variable is ever in a file or an argument list. */
export function askedOf(pid: number): Asked {
  const listed = (name: string): string[] =>
    readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0").slice(0, -1);
  const [, , name = "", command = "", ...args] = listed("cmdline");
  const variables = listed("environ").map((each) => each.split(/=(.*)/s, 2));
  const cwd = readlinkSync(`/proc/${pid}/cwd`);
  return { name, command, args, cwd, env: Object.fromEntries(variables) };
}

function environmentOf({ asked, wrapped }: Call): Record<string, string> {
  const env = { ...asked.env, ...wrapped.variables };
  if (wrapped.root !== undefined) {
    env.CLAUDE_PLUGIN_ROOT = `${env.CLAUDE_PLUGIN_ROOT}/${wrapped.root}`;
  }
  return variablesFor(env);
}

function errorLines(text: string): string {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => `error ${line}\n`).join("");
}

export async function runCall(call: Call, sandbox: Sandbox, transcripts: string): Promise<void> {
  const { caller, asked, wrapped, owner } = call;
  const { env, passOn } = exporting(environmentOf(call), owner);
  const watch = watchForAsync((line) => caller.say(`early ${line}`));
  let heard = 0;

  function hear(head: string): void {
    // A fail-closed guard is always waited for.
    if (wrapped.failed === undefined) {
      watch.hear(Buffer.from(head.slice(heard)));
      heard = head.length;
    }
  }

  const { command, args, cwd } = asked;
  // The hook's program loads while the wrapper sends the event.
  const { result, give, stop } = sandbox.run({ command, args, cwd, env }, hear);
  void caller.gone.then(stop);
  const input = await caller.event();
  linkTranscript(transcriptIn(input), transcripts);
  give(input);
  const ended = await result;
  if (ended === undefined) {
    return;
  }
  const { code, stderr } = ended;
  hear(ended.stdout);
  const stdout = passOn(watch.rest(ended.stdout));
  const advice = adviceOnFailure(owner, code, stderr);
  if (advice !== undefined && wrapped.failed !== undefined) {
    const denial = denying(wrapped.hook.event, `${advice}\n${wrapped.failed}`);
    caller.say(`${errorLines(denial.stderr)}status ${denial.code}\n${denial.stdout}`);
  } else {
    caller.say(`${errorLines(stderr)}${errorLines(advice ?? "")}status ${Number(code)}\n${stdout}`);
  }
}
