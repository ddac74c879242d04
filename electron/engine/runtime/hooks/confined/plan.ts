import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { View } from "../../../base/confine/view.ts";
import { stagingPath } from "../../../base/files/staging.ts";
import { ifReachable } from "../../../base/files/system-error.ts";
import type { Command } from "../../../base/process/tree.ts";
import { openWorkspace } from "../../../base/workspace.ts";
import { shellWord } from "../../../delivery/launcher.ts";
import { approvalsPath } from "../../../trust/policy/approvals.ts";
import { rulesLocations } from "../../../trust/policy/locations.ts";
import { managedFolder } from "../../../trust/policy/managed.ts";
import { SESSION_VARIABLES } from "../../confinement/confine.ts";
import { notePath, type Owner } from "./owner.ts";
import { agentFolder } from "./stand-ins.ts";
import { confineHook } from "./start.ts";

/** A project with more is planned anew for each session. */
const MAX_FOLDERS = 300;
const SHELL = "/bin/sh";
const TRANSCRIPT_CLAUSE =
  '(allow file-read-data (literal (param "TRANSCRIPT")) (subpath (param "SESSION")))';

function words(list: string[]): string {
  return list.map(shellWord).join(" ");
}

/** Not flushed: after a crash its key is gone with the rest, and it is made again. */
function put(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const staged = stagingPath(dirname(path));
  writeFileSync(staged, content, { mode: 0o600 });
  renameSync(staged, path);
}

/** Where configuration could appear that the view does not close yet. */
function openFolders(view: View, project: string): string[] | undefined {
  const folders = view.canChange(project) ? [project] : [];
  for (const folder of folders) {
    for (const entry of ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && entry.name !== "node_modules" && view.canChange(path)) {
        folders.push(path);
      }
    }
    if (folders.length > MAX_FOLDERS) {
      return undefined;
    }
  }
  return folders;
}

/** The permission settings come from these. */
function settingsFiles({ workspace, project }: Owner): string[] {
  const place = workspace.root === project ? workspace : openWorkspace(project);
  const managed = managedFolder();
  return [
    ...rulesLocations(place).map(({ path }) => path),
    approvalsPath(place),
    ...(managed === undefined ? [] : [join(managed, "policy.json")]),
  ];
}

/** Bubblewrap would follow a link in place of what it mounts, or of what it mounts on. */
function holdsLines(view: View, program: string, settings: string[]): string {
  const rules = view.rules();
  const mounted = rules.map(({ path, standIn }) => standIn ?? path);
  const points = [...rules.map(({ path }) => path), ...view.links().map(([path]) => path)];
  const ways = points.flatMap((path) => {
    const way: string[] = [];
    for (let step = path; view.behind(step) !== undefined; step = dirname(step)) {
      way.push(view.behind(step) ?? "");
    }
    return way;
  });
  return `holds() {
  [ -x ${shellWord(program)} ] || return
  for path in ${words(mounted)}; do [ -e "$path" ] && [ ! -h "$path" ] || return; done
  for path in ${words([...new Set(ways)])}; do [ ! -h "$path" ] || return; done
  for path in ${words(settings.filter((path) => existsSync(path)))}; do [ -e "$path" ] || return; done
  for path in ${words(settings)}; do [ "$plan" -nt "$path" ] || [ ! -e "$path" ] || return; done
}`;
}

/** The hook starts in the agent's folder, and inherits its variables. */
function bubblewrapLines({ command, inputs = [] }: Command, filter: string): string {
  const [listed = "", program = ""] = inputs;
  const options = listed.toString().split("\0").slice(0, -1);
  options.splice(options.indexOf("--chdir"), 2);
  put(filter, program);
  return `  set -- -- "$@"
  [ -z "$transcript" ] || set -- --ro-bind "$transcript" "$transcript" \\
    --ro-bind-try "\${transcript%.jsonl}" "\${transcript%.jsonl}" "$@"
  exec ${words([command, ...options])} "$@" 4<${shellWord(filter)}`;
}

function seatbeltLines({ command, args, env }: Command): string {
  const [flag = "", profile = "", ...parameters] = args.slice(0, args.lastIndexOf("--"));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
  return `  export ${variables.join(" ")}
  : "\${transcript:=/dev/null}"
  exec ${words([command, flag, `${profile}\n${TRANSCRIPT_CLAUSE}`, ...parameters])} \\
    -D "TRANSCRIPT=$transcript" -D "SESSION=\${transcript%.jsonl}" -- "$@"`;
}

/**
 * Works out a hook's confinement as shell functions, so that the wrapper starts no Node while it
 * holds. `key` is what the wrapper saw, which it compares before each use. No secret is in a plan.
 */
export function writePlan(owner: Owner, path: string, key: string): string {
  const probe = { command: SHELL, args: [], cwd: "/", env: {} };
  const { command, view, state } = confineHook(probe, owner);
  const filter = notePath(owner, "filter");
  const folders = openFolders(view, owner.project);
  const settings = [".gitconfig", ".config/git/config"].map((name) => join(homedir(), name));
  const watched = folders && [...folders, ...settings, join(owner.project, ".git/config")];
  const start =
    process.platform === "linux" ? bubblewrapLines(command, filter) : seatbeltLines(command);
  const plan = `${holdsLines(view, command.command, settingsFiles(owner))}
unchanged() {
  for path in ${words(watched ?? [])}; do [ "$plan" -nt "$path" ] || [ ! -e "$path" ] || return; done
  ${watched !== undefined}
}
confined() {
  unset ${[...SESSION_VARIABLES].join(" ")} PLUGSEAL_HOME PLUGSEAL_VAULT_KEY
${start}
}
agent=${shellWord(agentFolder())} data=${shellWord(owner.data)}
state=${shellWord(state?.shared ?? "")} own_state=${shellWord(state?.own ?? "")} record=${shellWord(state?.record ?? "")}
planned=${shellWord(key)}
`;
  put(path, plan);
  return plan;
}
