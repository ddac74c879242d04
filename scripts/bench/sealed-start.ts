import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { createMachine, type Machine, succeeded } from "../agents/machine.ts";
import { approveServer, mirrorServer, relayCommand, SERVERS, talkTo } from "../agents/packages.ts";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";

export const sealedStart: Benchmark = {
  target: { ratio: 1 },
  rounds: 11,
  async prepare(folder: string): Promise<Pair> {
    const machine = await createMachine(folder);
    await mirrorServer(machine, "filesystem");
    await approveServer(machine, "filesystem", [machine.project]);
    const npx = join(dirname(process.execPath), "npx");
    const byHand = [npx, "-y", SERVERS.filesystem.packageName, machine.project];
    // This fills the cache. The server ends at once, since it gets no input.
    succeeded("npx", await machine.run(byHand));
    return {
      subject: toolList("A sealed server-filesystem, relayed", machine, relayCommand("filesystem")),
      baseline: toolList("The same with npx -y and a warm cache", machine, byHand),
      finish: async () => machine.close(),
    };
  },
};

function toolList(label: string, machine: Machine, command: string[]): Contender {
  let last: Promise<unknown> | undefined;
  return {
    label,
    reset: () => last,
    async run(): Promise<void> {
      const { value, ended } = await talkTo(machine, command, (client) => client.listTools());
      last = ended;
      assert.ok(value.tools.some(({ name }) => name === "read_text_file"));
    },
  };
}
