import { delimiter, join } from "node:path";
import { reviewAndApprove } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { folderReaderOf, type TreeStart } from "../../../../shared/packages.ts";
import { dataFolder } from "../../delivery/whole/data-folder.ts";
import { isIntactForStart } from "../../state/hash-ahead.ts";
import { readPackageList, treePath } from "../../state/package-trees.ts";
import type { Server } from "../../trust/approved.ts";
import type { Launch } from "./launch.ts";
import { withPinnedArgument } from "./pinned-argument.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

/** These keep data beside their code, unless a variable names another file. */
const DATA_FILES = [
  { name: "@modelcontextprotocol/server-memory", variable: "MEMORY_FILE_PATH", end: ".jsonl" },
];

function damaged(server: Server): Refusal {
  const message = `The sealed packages of the ${serverLabel(server)} are damaged or gone, so it was not started.`;
  const hint = reviewAndApprove(server.sealed, `mcp:${server.contribution.name}`);
  return aboutServer(server, new Refusal("tampered", message, hint));
}

function dataVariables({ sealed, contribution }: Server, file: string): Record<string, string> {
  const known = DATA_FILES.find(({ name }) => file.startsWith(`node_modules/${name}/`));
  const stem = encodeURIComponent(contribution.name);
  return known ? { [known.variable]: join(dataFolder(sealed), stem + known.end) } : {};
}

/** Personal's runs in every project, and a stranger's clone must not decide which code that is. */
function awayFromClones({ sealed, contribution }: Server, { cwd }: Launch): string {
  return sealed.workspace.personal && contribution.startsInProject ? sealed.folder : cwd;
}

function inPlaceOfRunner(server: Server, launch: Launch, folder: string, start: TreeStart): Launch {
  const { interpreter, file, runnerArguments } = start;
  const words = [...interpreter, join(folder, file), ...launch.args.slice(runnerArguments)];
  const [command = "", ...args] = words;
  const PATH = [join(folder, "node_modules", ".bin"), launch.env.PATH].filter(Boolean);
  const env = { ...dataVariables(server, file), ...launch.env, PATH: PATH.join(delimiter) };
  const cwd = folderReaderOf(start) ? awayFromClones(server, launch) : launch.cwd;
  return { ...launch, command, args, cwd, env };
}

/** The tree has the plugin's files too, with their dependencies beside them. */
function inPlaceOfCopy(server: Server, launch: Launch, folder: string): Launch {
  const { sealed, codeIsSealed } = server;
  const moved = (text: string): string => text.split(sealed.folder).join(folder);
  const env = Object.entries(launch.env).map(([name, text]) => [name, moved(text)]);
  const cwd = moved(codeIsSealed ? launch.cwd : awayFromClones(server, launch));
  return { ...launch, args: launch.args.map(moved), cwd, env: Object.fromEntries(env) };
}

/** The last step before a server's process starts. */
export async function assertPackagesIntact(server: Server): Promise<void> {
  const { packages, sealed } = server;
  if (packages !== undefined && !(await isIntactForStart(sealed.workspace.home, packages))) {
    throw damaged(server);
  }
}

/** Starts a server from its sealed packages. Any other launch is left as it is. */
export function fromSealedPackages(server: Server, launch: Launch): Launch {
  const { packages, sealed } = server;
  if (packages === undefined) {
    return launch;
  }
  const { home } = sealed.workspace;
  const tree = readPackageList(home, packages);
  if (tree === undefined) {
    throw damaged(server);
  }
  if (tree.replaces !== undefined) {
    return withPinnedArgument(server, launch, tree.replaces, tree.kind);
  }
  const folder = treePath(home, packages);
  const scope = launch.scope && { ...launch.scope, code: [...launch.scope.code, folder] };
  return tree.start === undefined
    ? inPlaceOfCopy(server, { ...launch, scope }, folder)
    : inPlaceOfRunner(server, { ...launch, scope }, folder, tree.start);
}
