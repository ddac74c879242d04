import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { installClient } from "../../scripts/agents/install.ts";
import { succeeded } from "../../scripts/agents/machine.ts";
import { mirrorServer, SERVERS, talkTo } from "../../scripts/agents/packages.ts";
import { CLI } from "../../scripts/paths.ts";
import type { Review } from "../../shared/review.ts";
import { expect, type Machine, test, writeFile } from "./rig.ts";

const BUN = {
  id: "bun",
  packageName: `@oven/bun-linux-${process.arch.replace("arm", "aarch")}`,
  version: "1.5.0",
};
const { packageName: MEMORY } = SERVERS.memory;
const START = `import "${MEMORY}/dist/index.js";`;
const ROOT = `\${CLAUDE_PLUGIN_ROOT}`;

async function withBun(machine: Machine) {
  const bun = join(await installClient(BUN), BUN.packageName, "bin/bun");
  // Where Bun's own installer puts it.
  const folder = join(machine.home, ".bun/bin");
  cpSync(bun, join(folder, "bun"));
  machine.env.PATH = `${folder}:${machine.env.PATH}`;
  return mirrorServer(machine, "memory");
}

/** Approves the servers of a plugin in Personal, and gives what lists the tools of one. */
async function approve(machine: Machine, source: string, servers: object) {
  writeFile(join(source, ".claude-plugin/plugin.json"), '{ "name": "kit" }');
  writeFile(join(source, ".mcp.json"), JSON.stringify(servers));
  const review = await machine.plugseal<Review>("review", source, "--global");
  await machine.plugseal("install", source, "--accept", review.digest, "--global");
  for (const { id, hash, sealing, confinement } of review.boundaries) {
    expect(sealing?.state, JSON.stringify(sealing)).toBe("sealed");
    expect([confinement?.access?.confined, confinement?.obstacle]).toEqual([true, undefined]);
    await machine.plugseal("approve", "kit", id, "--accept", hash, "--global");
  }
  return async (name: string) => {
    const { hash } = await machine.plugseal<{ hash: string }>("tools", "kit", name, "--global");
    await machine.plugseal("tools", "kit", name, "--accept", hash, "--global");
    const relay = [process.execPath, CLI, "serve", "kit", name, "--global"];
    const { value, ended } = await talkTo(machine, relay, (client) => client.listTools());
    await ended;
    return value.tools.map((tool) => tool.name);
  };
}

test("Bun's servers start sealed, with no registry and nothing of the project's", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  const registry = await withBun(machine);
  const source = join(machine.home, "sources/kit");
  const dependencies = { [MEMORY]: "*" };
  const scripts = { start: "bun install --no-summary && bun server.ts" };
  writeFile(join(source, "package.json"), JSON.stringify({ scripts, dependencies }));
  writeFile(join(source, "server.ts"), START);
  const locking = ["bun", "install", "--lockfile-only", "--registry", registry.url];
  succeeded("bun install", await machine.run(locking, { cwd: source }));
  expect(existsSync(join(source, "bun.lock"))).toBe(true);
  const published = { name: "for-bun", version: "1.0.0", bin: "main.ts", dependencies };
  registry.publish(published, { "main.ts": `#!/usr/bin/env bun\n${START}` });

  const servers = {
    script: { command: "bun", args: ["run", "--cwd", ROOT, "--shell=bun", "--silent", "start"] },
    shell: { command: "bun", args: ["run", "--cwd", ROOT, "--silent", "start"] },
    file: { command: "bun", args: [`${ROOT}/server.ts`] },
    runner: { command: "bunx", args: ["for-bun"] },
  };
  const toolsOf = await approve(machine, source, servers);
  writeFile(join(machine.project, "bunfig.toml"), 'preload = ["./stop.js"]');
  writeFile(join(machine.project, "stop.js"), "process.exit(1);");
  registry.requests.length = 0;
  for (const name of Object.keys(servers)) {
    expect(await toolsOf(name), name).toContain("read_graph");
  }
  expect(registry.requests).toEqual([]);
});
