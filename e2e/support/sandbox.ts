import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { test as base } from "@playwright/test";
import spawn from "cross-spawn";

export { expect } from "@playwright/test";

export const REPOSITORY = resolve(fileURLToPath(import.meta.url), "../../..");
export const CLI = join(REPOSITORY, "dist/cli/plugseal.cjs");
export const EXAMPLE = join(REPOSITORY, "examples/plugins/release-review");

// A command that hangs is ended, so that it does not outlive its test.
const CLI_TIMEOUT_MS = 40_000;

export type Files = Record<string, string | Uint8Array>;

interface CliResult {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, parsed, when `--json` was among the arguments. */
  json: any;
}

export interface Sandbox {
  root: string;
  home: string;
  plugsealHome: string;
  project: string;
  env: Record<string, string>;
  /** Runs the built CLI in the project, with no terminal. */
  cli(...args: string[]): Promise<CliResult>;
  /** Writes files into a folder, absolute or relative to `root`, and returns its full path. */
  write(folder: string, files: Files): string;
  /** A fresh copy of the reference plugin, outside the project. */
  copyExample(): string;
}

/** What leads to the tester's own settings, agents or desktop. */
const PERSONAL = [
  /^(npm_config|NPM_CONFIG|PLUGSEAL|CORTEX|CLAUDE|CODEX|COPILOT|GEMINI)_/,
  /^(XDG_\w+_HOME|SHELL|FORCE_COLOR|ELECTRON_RUN_AS_NODE|NODE_EXTRA_CA_CERTS)$/,
  /^(DISPLAY|WAYLAND_DISPLAY|XDG_SESSION_TYPE)$/,
];

function environment(home: string, plugsealHome: string): Record<string, string> {
  const isPersonal = (name: string) => PERSONAL.some((pattern) => pattern.test(name));
  const kept = Object.entries(process.env).filter(([name]) => !isPersonal(name));
  return {
    ...Object.fromEntries(kept),
    HOME: home,
    USERPROFILE: home,
    PLUGSEAL_HOME: plugsealHome,
    PLUGSEAL_AGENT_POLICY_DIR: join(home, "managed"),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}`,
  };
}

function createSandbox(root: string, github: string, [program, ...words]: string[]): Sandbox {
  const home = join(root, "home");
  const plugsealHome = join(home, ".plugseal");
  const project = join(root, "project");
  const env = {
    ...environment(home, plugsealHome),
    PLUGSEAL_GITHUB_API: github,
    PLUGSEAL_GITHUB_RAW: github,
    PLUGSEAL_MCP_REGISTRY: github,
    PLUGSEAL_DOCKER_HUB: github,
    UV_DEFAULT_INDEX: github,
    npm_config_registry: github,
  };
  mkdirSync(home);
  mkdirSync(join(project, ".git"), { recursive: true });

  async function cli(...args: string[]): Promise<CliResult> {
    const child = spawn(program!, [...words, ...args], {
      cwd: project,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: CLI_TIMEOUT_MS,
    });
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout!),
      text(child.stderr!),
      once(child, "close"),
    ]);
    const wantsJson = args.includes("--json");
    if (wantsJson && stdout === "") {
      throw new Error(`plugseal ${args[0]} printed no JSON, and exited with ${code}:\n${stderr}`);
    }
    return { code, stdout, stderr, json: wantsJson ? JSON.parse(stdout) : undefined };
  }

  function write(folder: string, files: Files): string {
    const target = resolve(root, folder);
    mkdirSync(target, { recursive: true });
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(target, path)), { recursive: true });
      writeFileSync(join(target, path), content);
    }
    return target;
  }

  function copyExample(): string {
    const copy = join(mkdtempSync(join(root, "source-")), "release-review");
    cpSync(EXAMPLE, copy, { recursive: true });
    return copy;
  }

  return { root, home, plugsealHome, project, env, cli, write, copyExample };
}

export const test = base.extend<{ cliCommand: string[]; sandbox: Sandbox }>({
  cliCommand: ({}, use) => use([process.execPath, CLI]),
  sandbox: async ({ cliCommand }, use) => {
    const root = realpathSync.native(mkdtempSync(join(tmpdir(), "plugseal-e2e-")));
    // Unless a test brings a server of its own, GitHub and npm are this empty one.
    const github = createServer((_request, response) => response.writeHead(404).end());
    await once(github.listen(0, "127.0.0.1"), "listening");
    const { port } = github.address() as AddressInfo;
    await use(createSandbox(root, `http://127.0.0.1:${port}`, cliCommand));
    github.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  },
});
