import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, win32 } from "node:path";
import { type LoopbackRegistry, startRegistry } from "../../electron/testing/npm.ts";
import type { Output } from "../../scripts/agents/machine.ts";
import { type Namespace, openNamespace } from "../../scripts/agents/namespace.ts";
import { startWine, type Wine } from "../../scripts/runtime/wine.ts";
import { test as base, expect, type Files, REPOSITORY } from "../support/sandbox.ts";

export { expect };

/** Every case has a home of its own in here. */
const USER = "C:\\users\\李 雷";
const PACKAGE = `${USER}\\AppData\\Roaming\\npm\\node_modules\\plugseal`;
const PACKAGED = ["package.json", "dist/cli", "dist/guests", "builtin", "node_modules/keytar"];
const DEADLINE_MS = 100_000;

export const CLI = `${PACKAGE}\\dist\\cli\\plugseal.cjs`;

/** A script of this folder's `inside/`, by Wine's name for it. */
export function inside(name: string): string {
  return win32.join("Z:", import.meta.dirname, "inside", name);
}

interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

type System = Wine & { namespace: Namespace };

/** A user with a project. Every path is as Windows spells it. */
export interface Windows {
  system: System;
  home: string;
  plugsealHome: string;
  project: string;
  launcher: string;
  env: Record<string, string>;
  registry: LoopbackRegistry;
  /** The same file, as this process reaches it. */
  outside(...path: string[]): string;
  read(...path: string[]): string;
  /** Writes files into a folder, absolute or relative to the home, and returns its full path. */
  write(folder: string, files: Files): string;
  /** Runs a program with its arguments, or a line for cmd. */
  run(command: string[] | string, options?: RunOptions): Promise<Output>;
  cli(args: string[], options?: RunOptions): Promise<Output>;
  /** Runs a command that has to succeed, and returns its JSON. */
  plugseal(...args: string[]): Promise<any>;
  /** Installs a package, and approves all that it runs. */
  install(source: string): Promise<void>;
  approveAll(id: string): Promise<void>;
}

async function createUser(system: System): Promise<Windows> {
  const home = `${USER}\\${randomUUID().slice(0, 8)}`;
  const plugsealHome = `${home}\\.plugseal`;
  const project = `${home}\\我的 project`;
  const registry = await startRegistry(system.namespace.listen);
  const env = {
    HOME: home,
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    TEMP: `${home}\\Temp`,
    TMP: `${home}\\Temp`,
    PLUGSEAL_HOME: plugsealHome,
    PLUGSEAL_AGENT_POLICY_DIR: `${home}\\managed`,
    PLUGSEAL_GITHUB_API: registry.url,
    PLUGSEAL_GITHUB_RAW: registry.url,
    PLUGSEAL_MCP_REGISTRY: registry.url,
    PLUGSEAL_DOCKER_HUB: registry.url,
    ...registry.env,
  };
  const outside = (...path: string[]) =>
    join(
      system.drive,
      ...win32
        .resolve(home, ...path)
        .split("\\")
        .slice(1),
    );
  const read = (...path: string[]) => readFileSync(outside(...path), "utf8");

  function write(folder: string, files: Files): string {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(outside(folder, path)), { recursive: true });
      writeFileSync(outside(folder, path), content);
    }
    return win32.resolve(home, folder);
  }

  const run: Windows["run"] = async (command, options) => {
    const job = `C:\\${randomUUID()}.json`;
    const whole = { command, cwd: project, ...options, env: { ...env, ...options?.env } };
    writeFileSync(outside(job), JSON.stringify({ ...whole, timeout: DEADLINE_MS }));
    const [program, ...args] = system.namespace.enter(["wine", "node", inside("run.cjs"), job]);
    const child = spawn(program, args, { env: system.env, stdio: "ignore" });
    expect((await once(child, "exit"))[0], "Wine's exit code").toBe(0);
    const output = JSON.parse(read(job));
    rmSync(outside(job));
    return output;
  };
  const cli: Windows["cli"] = (args, options) => run(["node", CLI, ...args], options);

  async function plugseal(...args: string[]) {
    const { code, stdout, stderr } = await cli([args[0]!, "--json", ...args.slice(1)]);
    expect(code, `plugseal ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
    return JSON.parse(stdout);
  }

  async function approveAll(id: string) {
    for (const boundary of (await plugseal("review", id)).boundaries) {
      await plugseal("approve", id, boundary.id, "--accept", boundary.hash);
    }
  }

  async function install(source: string) {
    const { id, digest } = await plugseal("review", source);
    await plugseal("install", source, "--accept", digest);
    await approveAll(id);
  }

  mkdirSync(outside(project, ".git"), { recursive: true });
  mkdirSync(outside(env.TEMP));
  const launcher = `${plugsealHome}\\bin\\plugseal.cmd`;
  return {
    ...{ system, home, plugsealHome, project, launcher, env, registry },
    ...{ outside, read, write, run, cli, plugseal, install, approveAll },
  };
}

export const test = base.extend<{ windows: Windows }, { system: System }>({
  system: [
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "plugseal-wine-"));
      const namespace = await openNamespace();
      try {
        const wine = startWine(folder, namespace);
        for (const path of PACKAGED) {
          const copy = join(wine.drive, ...PACKAGE.split("\\").slice(1), path);
          cpSync(join(REPOSITORY, path), copy, { recursive: true });
        }
        await use({ ...wine, namespace });
      } finally {
        namespace.close();
        rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
      }
    },
    { scope: "worker", timeout: 180_000 },
  ],
  windows: async ({ system }, use) => {
    const windows = await createUser(system);
    await use(windows);
    await windows.registry.stop();
  },
});
