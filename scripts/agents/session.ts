import type { Machine, Output, RunOptions } from "./machine.ts";
import {
  resultsIn,
  type Step,
  scriptedModel,
  type ToolResult,
  type Turn,
  textIn,
} from "./model.ts";

export interface SessionOptions extends RunOptions {
  prompt?: string;
  script?: Step[];
  /** More arguments for the agent. */
  args?: string[];
}

export interface Session extends Output {
  /** Each request that the model received. */
  turns: Turn[];
  /** Every string in the last of them, which holds the whole conversation. */
  received: string;
  /** What the model was told of each tool call, in order. */
  results: ToolResult[];
  home: string;
  project: string;
}

/** Runs an agent, which `launch` points at the model's address, until it ends. */
export async function runSession(
  machine: Machine,
  { script = [], cwd = machine.project }: SessionOptions,
  launch: (url: string) => Promise<Output>,
): Promise<Session> {
  const { server, turns, errors } = scriptedModel(script);
  const output = await launch(await machine.listen(server));
  if (errors.length > 0) {
    throw errors[0];
  }
  const last = turns.at(-1);
  const results = last === undefined ? [] : resultsIn(last);
  return { ...output, turns, received: textIn(last), results, home: machine.home, project: cwd };
}
