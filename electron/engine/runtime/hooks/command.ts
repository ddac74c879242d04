import { existsSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import type { Placeholder, Placeholders } from "../../../../shared/extension.ts";
import type { CommandHook } from "../../../../shared/hook.ts";
import type { Workspace } from "../../base/workspace.ts";
import { programOf } from "../../delivery/whole/hook-program.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { optionsOf } from "../../trust/settings.ts";
import type { Launch } from "../servers/launch.ts";
import { meaningOf, placeholderFiller } from "../servers/placeholders.ts";
import { workingCopy } from "./working-copy.ts";

const LAUNCHER_VARIABLES = ["ELECTRON_RUN_AS_NODE", "PLUGSEAL_HOME", "PLUGSEAL_LAUNCHED"];

/** What the agent gives a hook: all that this process has, less what the launcher added. */
export function agentEnvironment(): Record<string, string> {
  const own = Object.entries(process.env).filter(([name]) => !LAUNCHER_VARIABLES.includes(name));
  return Object.fromEntries(own) as Record<string, string>;
}

function searchPath(): string {
  // An agent that a desktop launcher started has a bare PATH, and many hooks call `node`.
  const node = process.versions.electron === undefined ? [dirname(process.execPath)] : [];
  return [process.env.PATH || "/usr/bin:/bin", ...node].join(delimiter);
}

function folderVariables(placeholders: Placeholders): [string, Placeholder][] {
  const declared = Object.entries(placeholders);
  const ownRoot = declared.find(([, { type }]) => type === "plugin-root")?.[1];
  const root = ownRoot ?? { type: "plugin-root", folder: "" };
  return [
    ["PLUGIN_ROOT", root],
    ["CLAUDE_PLUGIN_ROOT", root],
    ["PLUGIN_DATA", { type: "plugin-data" }],
    ["CLAUDE_PLUGIN_DATA", { type: "plugin-data" }],
    ["CLAUDE_PROJECT_DIR", { type: "workspace" }],
    ...declared.map(([reference, placeholder]): [string, Placeholder] => [
      /\w+/.exec(reference)?.[0] ?? "",
      placeholder,
    ]),
  ];
}

/** A shell gets the approved string and the folders as variables, so no path is read as code. */
export async function commandOf(
  sealed: Approved<Sealed>,
  hook: CommandHook,
  project: Workspace,
  agentFolder: string = project.root,
  isConfined: boolean = false,
): Promise<Launch> {
  const { placeholders = {} } = hook;
  // Plugseal must not write into a folder where confined code can leave links.
  const copy = isConfined ? sealed : { ...sealed, folder: workingCopy(sealed) };
  const surroundings = { sealed: copy, caller: project, credentials: {} };
  const options =
    optionsOf(sealed.content).length > 0 ? await import("../../trust/options.ts") : undefined;
  const env: Record<string, string> = {
    ...agentEnvironment(),
    ...(await options?.optionEnvironment(sealed)),
    PATH: searchPath(),
  };
  for (const [name, placeholder] of folderVariables(placeholders)) {
    env[name] = meaningOf(placeholder, surroundings);
  }
  const words = programOf(options?.withOptions(sealed, hook) ?? hook, ["bash", "--norc"]);
  const fill = placeholderFiller(placeholders, surroundings);
  const [command = "", ...args] = hook.args === undefined ? words : words.map(fill);
  return { command, args, cwd: existsSync(agentFolder) ? agentFolder : project.root, env };
}
