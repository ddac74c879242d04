import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { type ClaudeOptions, claudeSession } from "../agents/claude.ts";
import { createMachine, type Machine } from "../agents/machine.ts";
import { whyNoNamespace } from "../agents/namespace.ts";
import { installPlugin, whyNotPublished } from "../agents/plugins.ts";
import { TaskFailure } from "../task-failure.ts";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";
import { GREETING, PUBLISHED, writePlugins } from "./session-plugins.ts";

const FLOOR = join(import.meta.dirname, "session-floor.cjs");

/** Plugseal hashes three copies of each plugin, as the session starts and before its prompt. */
function floorSettings(source: string): string {
  const hook = { type: "command", command: "node", args: [FLOOR, source, source, source] };
  const entries = [{ hooks: [hook] }];
  return JSON.stringify({ hooks: { SessionStart: entries, UserPromptSubmit: entries } });
}

/** Each is timed until its first request. The rest of it is waited for before the next starts. */
function sessionsWith(plugins: string[]): {
  contender(label: string, machine: Machine, options?: ClaudeOptions): Contender;
  ended(): Promise<void>;
} {
  let last = Promise.resolve();
  const ended = (): Promise<void> => last;

  async function runWhole(machine: Machine, options: ClaudeOptions): Promise<void> {
    const { init, received } = await claudeSession(machine, options);
    const loaded = init.plugins.map(({ name }) => name);
    const absent = plugins.filter((plugin) => !loaded.includes(basename(plugin)));
    assert.deepEqual(absent, [], "Some plugins were not loaded.");
    assert.ok(received.includes(GREETING), "A plugin's start hook did not reach the model.");
  }

  return {
    ended,
    contender: (label, machine, options) => ({
      label,
      reset: ended,
      run: () =>
        new Promise<void>((resolve, reject) => {
          last = runWhole(machine, { ...options, script: [() => void resolve()] });
          last.catch(reject);
        }),
    }),
  };
}

export const session: Benchmark = {
  target: { ratio: 1.5 },
  rounds: 21,
  async prepare(folder: string): Promise<Pair> {
    const obstacle = PUBLISHED.map(whyNotPublished).find(Boolean) ?? whyNoNamespace();
    if (obstacle !== undefined) {
      throw new TaskFailure(obstacle);
    }
    const source = join(folder, "source");
    const pluginDirs = writePlugins(source);
    const through = await createMachine(join(folder, "through"));
    const byHand = await createMachine(join(folder, "by-hand"));
    const { contender, ended } = sessionsWith(pluginDirs);
    const finish = (): Promise<void> =>
      ended().finally(() => {
        through.close();
        byHand.close();
      });
    try {
      for (const plugin of pluginDirs) {
        await installPlugin(through, plugin);
      }
      await through.plugseal("link", "claude");
    } catch (error) {
      await finish();
      throw error;
    }
    const hashing = { pluginDirs, args: ["--settings", floorSettings(source)] };
    return {
      subject: contender("To the first request, with 20 plugins through Plugseal", through),
      baseline: contender("The same, by hand", byHand, { pluginDirs }),
      floor: contender("by hand, with two hooks that only read and hash", byHand, hashing),
      finish,
    };
  },
};
