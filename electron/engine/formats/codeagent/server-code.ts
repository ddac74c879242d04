import type { JsonPath } from "../../base/config/problem.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { packagePath } from "../paths.ts";
import type { ManifestServer } from "./manifest.ts";
import { isRelativeCommand, programName, roleOf } from "./programs.ts";

export interface Script {
  /** Within the server's entry. */
  field: JsonPath;
  /** Within the package. */
  path: string;
}

const SCRIPT_NAME = /\.([cm]?[jt]s|[jt]sx|py[cz]?|rb|pl|php|lua|sh|jar|dll|wasm)$/i;
const TAKES_PACKAGE_FIRST = new Set(["npx", "pnpx", "bunx", "uvx"]);
const TAKES_SUBCOMMAND_FIRST = new Set(["deno", "bun", "tsx", "java", "dotnet"]);
const RUNS_IMAGES = new Set(["docker", "podman"]);
const INLINE_CODE_OPTION = /^(-[A-Za-z]?[ecpE]|--eval|--print|eval)$/;
const PLAIN_OPTION = /^(run|-jar|-[ABOqu]+|--(no|allow|enable)-[a-z-]+)$/;

function namesScript(command: string, args: string[], index: number): boolean {
  const word = args[index] ?? "";
  const program = programName(command);
  if (word.startsWith("-") || RUNS_IMAGES.has(program)) {
    return false;
  }
  if (INLINE_CODE_OPTION.test(args[index - 1] ?? "") && roleOf(command) === "interpreter") {
    return false;
  }
  const isFirstWord = args.findIndex((other) => !other.startsWith("-")) === index;
  if (isFirstWord && TAKES_PACKAGE_FIRST.has(program)) {
    // A package may well be called `chart.js`.
    return word.startsWith(".");
  }
  const takesScriptFirst =
    roleOf(command) === "interpreter" && !TAKES_SUBCOMMAND_FIRST.has(program);
  return SCRIPT_NAME.test(word) || (index === 0 && takesScriptFirst);
}

/** The programs and scripts that a server expects to find in its own package. */
export function scriptsOf({ command, args = [] }: ManifestServer): Script[] {
  const named: Script[] = isRelativeCommand(command) ? [{ field: ["command"], path: command }] : [];
  for (const [index, path] of args.entries()) {
    if (namesScript(command, args, index)) {
      named.push({ field: ["args", index], path });
    }
  }
  return named.flatMap(({ field, path }) => {
    const inside = packagePath(path);
    return inside === undefined ? [] : [{ field, path: inside }];
  });
}

/** Interpreters also take a folder, or a script without its extension. */
export function hasScript(snapshot: Snapshot, path: string): boolean {
  if (path === "." || snapshot.files.has(path) || snapshot.files.has(`${path}.js`)) {
    return true;
  }
  return [...snapshot.files.keys()].some((file) => file.startsWith(`${path}/`));
}

type Launch = Pick<ManifestServer, "command" | "args">;

/** Whether a word of a command line names a file of the package. */
type IsSealed = (word: string) => boolean;

/** Errs towards no: an option that is not known to be plain might load other code first. */
function startsSealedCode({ command, args = [] }: Launch, isSealed: IsSealed): boolean {
  if (isRelativeCommand(command)) {
    return isSealed(command);
  }
  const script = args.find((word) => INLINE_CODE_OPTION.test(word) || !PLAIN_OPTION.test(word));
  const runsScripts = roleOf(command) === "interpreter" || roleOf(command) === "shell";
  if (!runsScripts || script === undefined || script.startsWith("-")) {
    return false;
  }
  return !INLINE_CODE_OPTION.test(script) && isSealed(script);
}

/** What a reviewer must be told when approving the plugin does not pin the code that runs. */
export function sealCaveat(launch: Launch, isSealed: IsSealed): string | undefined {
  if (startsSealedCode(launch, isSealed)) {
    return undefined;
  }
  const consequence = "That code is not sealed, and can change after you approve.";
  if (roleOf(launch.command) === "runner" && !isRelativeCommand(launch.command)) {
    return `${programName(launch.command)} can download the code that it runs. ${consequence}`;
  }
  return `This command can run code from outside the package. ${consequence}`;
}
