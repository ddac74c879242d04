import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { CLI } from "../paths.ts";
import { type Command, isRoot } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";

const DEADLINE_SECONDS = 60;

interface Output {
  stdout: string;
  stderr: string;
}

/** A git project and a home folder, in which programs run with no network. */
export interface Sandbox {
  home: string;
  project: string;
  /** The whole command line that runs the client. */
  clientCommand(args: string[]): Command;
  client(args: string[]): Output;
  plugseal(args: string[]): string;
}

function withoutNetwork(): Command {
  return isRoot() ? ["unshare", "--net"] : ["unshare", "--map-current-user", "--net"];
}

export function requireIsolation(): void {
  const [program, ...args] = withoutNetwork();
  if (spawnSync(program, [...args, "true"]).status !== 0) {
    throw new TaskFailure(
      `The agents must run with no network, but "${withoutNetwork().join(" ")}" failed.\n` +
        "Run this on Linux, as root or with user namespaces allowed.",
    );
  }
}

export function writeFile(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Holds git alone, so the gateway has to start without `node` or `plugseal` on PATH. */
function barePath(folder: string): string {
  const git = execFileSync("/bin/sh", ["-c", "command -v git"], { encoding: "utf8" });
  mkdirSync(folder);
  symlinkSync(git.trim(), join(folder, "git"));
  return folder;
}

function capture([program, ...args]: Command, cwd: string): Output {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) {
    throw new TaskFailure(`${args.join(" ")}\nexited with ${status}:\n${stdout}${stderr}`);
  }
  return { stdout: stripVTControlCharacters(stdout), stderr: stripVTControlCharacters(stderr) };
}

export function createSandbox(folder: string, client: Command): Sandbox {
  // The spaces show whether paths are quoted on their way through a config.
  const home = join(folder, "my home");
  const project = join(folder, "my project");
  mkdirSync(home);
  mkdirSync(project);
  const environment = [`PATH=${barePath(join(folder, "bin"))}`, `HOME=${home}`];
  const confine = (command: string[]): Command => [
    ...withoutNetwork(),
    ...["timeout", "--kill-after=5", String(DEADLINE_SECONDS)],
    ...["env", "-i", ...environment, ...command],
  ];
  // Only the CLI is told of this folder. An agent has to find it through the link.
  const plugseal = [`PLUGSEAL_HOME=${join(home, "plugseal home")}`, process.execPath, CLI];

  capture(confine(["git", "init", "--quiet"]), project);
  return {
    home,
    project,
    clientCommand: (args) => confine([...client, ...args]),
    client: (args) => capture(confine([...client, ...args]), project),
    plugseal: (args) => capture(confine([...plugseal, ...args]), project).stdout,
  };
}
