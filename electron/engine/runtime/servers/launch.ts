import { existsSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { McpTransport } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { isInside } from "../../base/files/inside.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import { isPlugsealVariable } from "../../formats/environment.ts";
import type { Server } from "../../trust/approved.ts";
import { withGitSettings } from "../confinement/git-settings.ts";
import type { Scope } from "../confinement/view.ts";
import { filledArguments } from "./arguments.ts";
import { scopeOf } from "./confinement.ts";
import { inheritedVariables } from "./inherited.ts";
import type { Fill } from "./placeholders.ts";
import { fromSealedPackages } from "./sealed-packages.ts";
import { withSecretsOutOfSight } from "./secret-arguments.ts";
import { startsInSealedCopy } from "./starting-folder.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

type Stdio = Extract<McpTransport, { type: "stdio" }>;

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Set where it is to run confined. */
  scope?: Scope;
}

const NODE = process.platform === "win32" ? "node.exe" : "node";

function notStarted(server: Server, why: string, hint: string): Refusal {
  const message = `Plugseal will not start the ${serverLabel(server)}: ${why}.`;
  return aboutServer(server, new Refusal("denied", message, hint));
}

function startingFolder(server: Server, declared: string, fill: Fill, project: string): string {
  const folder = startsInSealedCopy(server) ? server.sealed.folder : project;
  const cwd = resolve(folder, fill(declared));
  if (!isInside(folder, cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw notStarted(
      server,
      'its "cwd" is not a folder of the plugin or the project',
      "Ask the plugin's author to start it in the plugin, and to pass other folders as arguments.",
    );
  }
  return cwd;
}

/** An app that a desktop launcher started has a bare PATH, and a user may have no Node at all. */
function withOwnRuntime(launch: Launch): Launch {
  const folders = (launch.env.PATH ?? "").split(delimiter);
  const wantsNode = launch.command === "node" || launch.command === NODE;
  if (!wantsNode || folders.some((folder) => folder !== "" && existsSync(join(folder, NODE)))) {
    return launch;
  }
  const asNode = process.versions.electron === undefined ? {} : { ELECTRON_RUN_AS_NODE: "1" };
  return { ...launch, command: process.execPath, env: Object.assign(launch.env, asNode) };
}

export function launchOf(
  server: Server,
  { command, args, env = {}, cwd = "." }: Stdio,
  { credentials, folders }: Record<"credentials" | "folders", Record<string, string>>,
  fill: Fill,
  project: string,
): Launch {
  const variables = [
    ...Object.entries(minimalEnvironment()),
    ...Object.entries(inheritedVariables()),
    // Python would write its caches into the sealed copy, which would then count as damaged.
    ["PYTHONDONTWRITEBYTECODE", "1"] as const,
    ...Object.entries(folders),
    ...Object.entries(credentials),
    ...Object.entries(env).map(([name, text]) => [name, fill(text)] as const),
  ];
  const declared: Launch = {
    command: fill(command),
    args: filledArguments(server, args, fill),
    scope: scopeOf(server, project, server.site),
    cwd: startingFolder(server, cwd, fill, project),
    env: Object.fromEntries(variables.filter(([name]) => !isPlugsealVariable(name))),
  };
  const sealed = fromSealedPackages(server, declared);
  const ready = withOwnRuntime(withSecretsOutOfSight(server, sealed));
  if (ready.scope === undefined) {
    return ready;
  }
  const [launch, scope] = withGitSettings(ready, ready.scope);
  return { ...launch, scope };
}
