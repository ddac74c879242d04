import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { CLI } from "../paths.ts";
import { TaskFailure } from "../task-failure.ts";
import { type Namespace, openNamespace } from "./namespace.ts";
import { type AgentId, agentCommand } from "./pinned.ts";

const DEADLINE_MS = 100_000;

export interface Output {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** A scratch home and a git project that every agent trusts, on a network of their own. */
export interface Machine extends Pick<Namespace, "listen" | "close"> {
  home: string;
  plugsealHome: string;
  project: string;
  /** The whole environment of every program. A test may add to it. */
  env: Record<string, string>;
  /** Makes another trusted git project in the same home. */
  addProject(name: string): Promise<string>;
  start(command: string[], options?: RunOptions): ChildProcessWithoutNullStreams;
  run(command: string[], options?: RunOptions): Promise<Output>;
  /** Runs an agent with no model, as in `agent("gemini", ["skills", "list"])`. */
  agent(id: AgentId, args: string[], options?: RunOptions): Promise<Output>;
  /** Runs the built CLI, whether or not it succeeds. */
  cli(args: string[], options?: RunOptions): Promise<Output>;
  /** Runs the built CLI with `--json`, and throws if it fails. */
  plugseal<Result>(...args: string[]): Promise<Result>;
}

export function writeFile(path: string, content: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function succeeded(what: string, output: Output): Output {
  if (output.code !== 0) {
    const said = `${output.stdout}${output.stderr}`.slice(-3000);
    throw new TaskFailure(`${what} exited with ${output.code}:\n${said}`);
  }
  return output;
}

/** Records what each agent would after its question about a new folder. */
function trust(home: string, projects: string[]): void {
  const each = (value: unknown): object => Object.fromEntries(projects.map((it) => [it, value]));
  const files = {
    ".claude.json": { projects: each({ hasTrustDialogAccepted: true }) },
    ".gemini/trustedFolders.json": each("TRUST_FOLDER"),
    ".copilot/config.json": { trustedFolders: projects },
  };
  for (const [path, value] of Object.entries(files)) {
    writeFile(join(home, path), JSON.stringify(value));
  }
  mkdirSync(join(home, ".codex"), { recursive: true });
  const table = `[projects.${JSON.stringify(projects.at(-1))}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(home, ".codex", "config.toml"), table);
}

/** Holds Node alone, since the folder that it came from may hold the tester's own agents. */
function nodeFolder(folder: string): string {
  mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(folder, "node"));
  return folder;
}

export async function createMachine(folder: string): Promise<Machine> {
  const { enter, listen, close } = await openNamespace();
  // The spaces show whether paths are quoted on their way through a config.
  const home = join(folder, "my home");
  const project = join(folder, "my project");
  const plugsealHome = join(home, "plugseal home");
  const nothing = await listen(createServer((_, response) => response.writeHead(404).end()));
  const env = {
    PATH: `${nodeFolder(join(folder, "bin"))}:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: join(folder, "tmp"),
    SHELL: "/bin/bash",
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "no-bus")}`,
    PLUGSEAL_AGENT_POLICY_DIR: join(folder, "managed"),
    PLUGSEAL_GITHUB_API: nothing,
    PLUGSEAL_GITHUB_RAW: nothing,
    PLUGSEAL_MCP_REGISTRY: nothing,
    PLUGSEAL_DOCKER_HUB: nothing,
    UV_DEFAULT_INDEX: nothing,
    npm_config_registry: nothing,
    PIP_INDEX_URL: nothing,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    COPILOT_OFFLINE: "true",
  };
  const projects: string[] = [];
  mkdirSync(env.TMPDIR);

  const start: Machine["start"] = (command, options = {}) => {
    const variables = Object.entries({ ...env, ...options.env }).map((pair) => pair.join("="));
    const [program, ...args] = enter(["env", "-i", ...variables, ...command]);
    const cwd = options.cwd ?? project;
    return spawn(program, args, { cwd, timeout: DEADLINE_MS, killSignal: "SIGKILL" });
  };

  const run: Machine["run"] = async (command, options) => {
    const child = start(command, options);
    child.stdin.end(options?.input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout).then(stripVTControlCharacters),
      text(child.stderr).then(stripVTControlCharacters),
      once(child, "close"),
    ]);
    return { code, stdout, stderr };
  };

  // Only the CLI is told of Plugseal's home. An agent has to find it through the link.
  const cli: Machine["cli"] = (args, options) =>
    run([process.execPath, CLI, ...args], {
      ...options,
      env: { PLUGSEAL_HOME: plugsealHome, ...options?.env },
    });

  async function addProject(name: string): Promise<string> {
    const path = join(folder, name);
    projects.push(path);
    trust(home, projects);
    succeeded("git init", await run(["git", "init", "--quiet", path], { cwd: folder }));
    return path;
  }

  await addProject("my project");
  return {
    ...{ home, plugsealHome, project, env, listen, close, addProject, start, run, cli },
    agent: async (id, args, options) => run([...(await agentCommand(id)), ...args], options),
    plugseal: async (...args) =>
      JSON.parse(succeeded(`plugseal ${args.join(" ")}`, await cli([...args, "--json"])).stdout),
  };
}
