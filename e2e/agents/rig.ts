import { chmodSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { type ClaudeOptions, claudeSession } from "../../scripts/agents/claude.ts";
import { codexSession, trustCodexHooks } from "../../scripts/agents/codex.ts";
import { createMachine, writeFile } from "../../scripts/agents/machine.ts";
import { whyNoNamespace } from "../../scripts/agents/namespace.ts";
import {
  copyForCodex,
  type InstallOptions,
  installByHand,
  installPlugin,
  unpackPublished,
  whyNotPublished,
} from "../../scripts/agents/plugins.ts";
import type { SessionOptions } from "../../scripts/agents/session.ts";

export { expect } from "@playwright/test";
export { installByHand, trustCodexHooks, writeFile };

/** A shell call, as a step of the script: in Claude Code, and in Codex. */
export const bash = (command: string) => ({ tool: "Bash", input: { command } });
export const exec = (cmd: string) => ({ tool: "exec_command", input: { cmd } });

async function openMachine(folder: string) {
  const machine = await createMachine(folder);
  return {
    ...machine,
    install: (source: string, options?: InstallOptions) => installPlugin(machine, source, options),
    claude: (options?: ClaudeOptions) => claudeSession(machine, options),
    codex: (options?: SessionOptions) => codexSession(machine, options),
  };
}

export type Machine = Awaited<ReturnType<typeof openMachine>>;

type Way = "by hand" | "through Plugseal";

interface BothWays extends InstallOptions {
  /** Runs when the plugins are in place, before the session. */
  prepare?(machine: Machine, way: Way): unknown;
}

interface CodexBothWays extends BothWays, SessionOptions {
  /** By hand, use Codex's own install, and not a copy. Both ways, trust the hooks. */
  withHooks?: boolean;
}

function createRig(root: string, machines: Machine[]) {
  const newFolder = (prefix: string) => mkdtempSync(join(root, prefix));

  async function machine() {
    const opened = await openMachine(newFolder("m"));
    machines.push(opened);
    return opened;
  }

  /** Objects are written as JSON, and a file that starts with `#!` can be run. */
  function plugin(name: string, files: Record<string, string | object>) {
    const folder = join(newFolder("source-"), name);
    const manifest = { name, version: "1.0.0", description: "A plugin for a test." };
    const all = { ".claude-plugin/plugin.json": manifest, ...files };
    for (const [path, content] of Object.entries(all)) {
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      chmodSync(writeFile(join(folder, path), text), text.startsWith("#!") ? 0o755 : 0o644);
    }
    return folder;
  }

  function published(name: string) {
    const reason = whyNotPublished(name);
    base.skip(reason !== undefined, reason);
    return unpackPublished(name, newFolder("source-"));
  }

  async function bothWays<Session>(
    agent: string,
    plugins: string[],
    options: BothWays,
    run: (machine: Machine, way: Way) => Promise<Session>,
  ) {
    const [byHand, through] = [await machine(), await machine()];
    for (const source of plugins) {
      await through.install(source, options);
    }
    await through.plugseal("link", agent, ...(options.flags ?? []));
    const one = async (on: Machine, way: Way) => ({ ...(await run(on, way)), way, machine: on });
    // By hand comes last, because a hook may write into its plugin's folder.
    const delivered = await one(through, "through Plugseal");
    return [await one(byHand, "by hand"), delivered] as const;
  }

  const claudeBothWays = (plugins: string[], options: BothWays & ClaudeOptions = {}) =>
    bothWays("claude", plugins, options, async (on, way) => {
      await options.prepare?.(on, way);
      return on.claude({ ...options, pluginDirs: way === "by hand" ? plugins : [] });
    });

  const codexBothWays = (plugins: string[], options: CodexBothWays = {}) =>
    bothWays("codex", plugins, options, async (on, way) => {
      if (way === "by hand" && options.withHooks) {
        await installByHand(on, "codex", plugins);
      } else if (way === "by hand") {
        for (const source of plugins) {
          copyForCodex(on, source);
        }
      }
      if (options.withHooks) {
        await trustCodexHooks(on);
      }
      await options.prepare?.(on, way);
      return on.codex(options);
    });

  return { root, machine, plugin, published, claudeBothWays, codexBothWays };
}

export const test = base.extend<{ rig: ReturnType<typeof createRig> }>({
  rig: async ({}, use) => {
    const reason = whyNoNamespace();
    base.skip(reason !== undefined, reason);
    const root = realpathSync(mkdtempSync(join(tmpdir(), "plugseal-agents-")));
    const machines: Machine[] = [];
    await use(createRig(root, machines));
    for (const machine of machines) {
      machine.close();
    }
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  },
});
