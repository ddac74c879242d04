import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { type LoopbackRegistry, startRegistry } from "../../electron/testing/npm.ts";
import type { Review } from "../../shared/review.ts";
import { CLI } from "../paths.ts";
import { installClient } from "./install.ts";
import { type Machine, writeFile } from "./machine.ts";

/** The published servers that are tested from sealed packages. */
export const SERVERS = {
  filesystem: { packageName: "@modelcontextprotocol/server-filesystem", version: "2026.8.31" },
  memory: { packageName: "@modelcontextprotocol/server-memory", version: "2026.8.31" },
  playwright: { packageName: "@playwright/mcp", version: "0.0.88" },
  context7: { packageName: "@upstash/context7-mcp", version: "4.7.1" },
};

export type ServerId = keyof typeof SERVERS;

function filesIn(folder: string, root: string = folder): [string, Buffer][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, Buffer][] => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      return path === join(root, "node_modules") ? [] : filesIn(path, root);
    }
    return [[relative(root, path), readFileSync(path)]];
  });
}

/** The nested ones come first, so that the tag ends on the version at the top. */
function publishAll(registry: LoopbackRegistry, modules: string): void {
  const names = existsSync(modules) ? readdirSync(modules) : [];
  const folders = names
    .filter((name) => !name.startsWith("."))
    .map((name) => join(modules, name))
    .flatMap((path) =>
      existsSync(join(path, "package.json"))
        ? [path]
        : readdirSync(path).map((it) => join(path, it)),
    );
  for (const folder of folders) {
    publishAll(registry, join(folder, "node_modules"));
  }
  for (const folder of folders) {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    registry.publish(manifest, Object.fromEntries(filesIn(folder)));
  }
}

/** Serves a published server, and all that it needs, from a registry on the machine's loopback. */
export async function mirrorServer(machine: Machine, id: ServerId): Promise<LoopbackRegistry> {
  const registry = await startRegistry(machine.listen);
  publishAll(registry, await installClient({ id, ...SERVERS[id] }));
  Object.assign(machine.env, registry.env);
  return registry;
}

/** Approves `npx -y <package> <args>` and its tools, as the sealed, confined server `main`. */
export async function approveServer(
  { home, plugsealHome, plugseal }: Machine,
  id: ServerId,
  args: string[] = [],
): Promise<Review> {
  const source = join(home, "sources", id);
  const main = { command: "npx", args: ["-y", SERVERS[id].packageName, ...args] };
  writeFile(join(source, ".claude-plugin/plugin.json"), JSON.stringify({ name: id }));
  writeFile(join(source, ".mcp.json"), JSON.stringify({ main }));
  writeFile(join(plugsealHome, "config.toml"), '[permission.mcp]\nmain = "allow"\n');
  const review = await plugseal<Review>("review", source);
  const { sealing, confinement } = review.boundaries[0] ?? {};
  if (sealing?.state !== "sealed" || confinement?.access === undefined || confinement.obstacle) {
    throw new Error(`${id} is not sealed and confined: ${JSON.stringify([sealing, confinement])}`);
  }
  await plugseal("install", source, "--accept", review.digest);
  await plugseal("approve", id, "mcp:main", "--accept", review.boundaries[0]?.hash ?? "");
  const { hash } = await plugseal<{ hash: string }>("tools", id, "main");
  await plugseal("tools", id, "main", "--accept", hash);
  return review;
}

export function relayCommand(id: ServerId): string[] {
  return [process.execPath, CLI, "serve", id, "main"];
}

/** Starts a server on the machine. `ended` resolves once it has gone. */
export async function talkTo<Value>(
  machine: Machine,
  command: string[],
  talk: (client: Client) => Promise<Value>,
): Promise<{ value: Value; ended: Promise<unknown> }> {
  const child = machine.start(command, { env: { PLUGSEAL_HOME: machine.plugsealHome } });
  const ended = once(child, "close");
  const client = new Client({ name: "test", version: "1.0.0" });
  child.stderr.resume();
  try {
    // It only frames messages over two streams, and so serves either end.
    await client.connect(new StdioServerTransport(child.stdout, child.stdin));
    return { value: await talk(client), ended };
  } finally {
    child.stdin.end();
  }
}
