import assert from "node:assert/strict";
import { join } from "node:path";
import { claudeSession } from "../agents/claude.ts";
import { createMachine, type Machine, writeFile } from "../agents/machine.ts";
import type { ToolCall } from "../agents/model.ts";
import { whyNoNamespace } from "../agents/namespace.ts";
import { installPlugin, unpackPublished, whyNotPublished } from "../agents/plugins.ts";
import { TaskFailure } from "../task-failure.ts";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";

const RULE = `---
name: no-forbidden
enabled: true
event: bash
pattern: forbidden
action: block
---
That word is not allowed here.
`;

const WORDS = Array.from({ length: 10 }, (_, index) => `call-${index}`);

function echo(word: string): ToolCall {
  return { tool: "Bash", input: { command: `echo ${word}` } };
}

async function tenCalls(label: string, machine: Machine, pluginDirs: string[]): Promise<Contender> {
  writeFile(join(machine.project, ".claude", "hookify.no-forbidden.local.md"), RULE);
  // The hooks have to be live for the times to mean anything.
  const { results } = await claudeSession(machine, { pluginDirs, script: [echo("forbidden")] });
  assert.equal(results[0]?.isError, true, `hookify did not block a call ${label}.`);
  return {
    label: `ten shell calls with hookify, ${label}`,
    async run() {
      const session = await claudeSession(machine, { pluginDirs, script: WORDS.map(echo) });
      assert.deepEqual(
        session.results.map(({ text }) => text.split("\n")[0]),
        WORDS,
      );
    },
  };
}

export const hookify: Benchmark = {
  target: { ratio: 1.25 },
  rounds: 31,
  async prepare(folder: string): Promise<Pair> {
    const obstacle = whyNotPublished("hookify") ?? whyNoNamespace();
    if (obstacle !== undefined) {
      throw new TaskFailure(obstacle);
    }
    const plugin = unpackPublished("hookify", join(folder, "source"));
    const through = await createMachine(join(folder, "through"));
    const byHand = await createMachine(join(folder, "by-hand"));
    const finish = async (): Promise<void> => {
      through.close();
      byHand.close();
    };
    try {
      await installPlugin(through, plugin);
      await through.plugseal("link", "claude");
      const subject = await tenCalls("through Plugseal", through, []);
      return { subject, baseline: await tenCalls("by hand", byHand, [plugin]), finish };
    } catch (error) {
      await finish();
      throw error;
    }
  },
};
