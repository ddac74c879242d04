import { delimiter, dirname } from "node:path";
import type { Placeholder, Placeholders } from "../../../../shared/extension.ts";
import type { CommandHook } from "../../../../shared/hook.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Approved, Hook } from "../../trust/approved.ts";
import type { Launch } from "../servers/launch.ts";
import { meaningOf, placeholderFiller } from "../servers/placeholders.ts";

const QUOTING = /['"`\\]|<</;
const VARIABLE = /\$\{\w+\}|\$\w+/g;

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

/** Many commands leave a folder unquoted. Where nothing is quoted, quoting it is sure to be right. */
function withQuotedFolders(command: string, placeholders: Placeholders): string {
  return QUOTING.test(command)
    ? command
    : command.replace(VARIABLE, (each) => (each in placeholders ? `"${each}"` : each));
}

/** A shell gets the approved string and the folders as variables, so no path is read as code. */
export function commandOf(
  { sealed, contribution }: Approved<Hook<CommandHook>>,
  project: Workspace,
): Launch {
  const { command, args, placeholders = {} } = contribution;
  const surroundings = { sealed, caller: project, credentials: {} };
  const env: Record<string, string> = {
    ...minimalEnvironment(),
    PATH: searchPath(),
    // Python would write its caches into the sealed copy, which would then count as damaged.
    PYTHONDONTWRITEBYTECODE: "1",
  };
  for (const [name, placeholder] of folderVariables(placeholders)) {
    env[name] = meaningOf(placeholder, surroundings);
  }
  const cwd = project.root;
  if (args === undefined) {
    const script = withQuotedFolders(command, placeholders);
    return { command: "bash", args: ["--norc", "-c", "--", script], cwd, env };
  }
  const fill = placeholderFiller(placeholders, surroundings);
  return { command: fill(command), args: args.map(fill), cwd, env };
}
