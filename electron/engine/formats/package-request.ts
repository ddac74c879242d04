import type { McpContribution } from "../../../shared/extension.ts";
import type { PythonTool } from "../../../shared/packages.ts";
import { isRelativeCommand, programName } from "./codeagent/programs.ts";
import { type ContainerRun, containerRunOf, namesEngine } from "./container-run.ts";
import { type LockfileRequest, lockfileRequestOf } from "./lockfile-request.ts";
import type { Package } from "./package.ts";
import { pythonToolOf, uvxArgumentsAt } from "./uvx-request.ts";

/** The packages that a server's command line asks for. */
export type PackageRequest =
  /** Without `bin`, the one package's own program starts. `index` is where the last is named. */
  | { type: "runner"; specs: string[]; index: number; bin?: string; runnerArguments: number }
  | ({ type: "python" } & PythonTool)
  | ({ type: "image" } & ContainerRun)
  | ({ type: "lockfile" } & LockfileRequest)
  | { type: "unsealable"; reason: string };

/** Each runner, and the word that makes it one. */
const RUNNERS = new Map([
  ["npx", ""],
  ["pnpx", ""],
  ["bunx", ""],
  ["pnpm", "dlx"],
  ["yarn", "dlx"],
  ["bun", "x"],
]);
const CHANGES_NOTHING = /^(?:-[yqs]|--(?:yes(?:=true)?|quiet|silent|prefer-o(?:n|ff)line|))$/;
const NAMES_PACKAGE = /^(?:-p|--package)(?:=(.+))?$/;

function unsealable(reason: string): PackageRequest {
  return { type: "unsealable", reason };
}

/** `from` is where the runner's own arguments begin. */
function runnerRequest(args: string[], from: number, verb: string): PackageRequest {
  const specs: string[] = [];
  let awaited = verb;
  let last = from;
  for (let index = from; index < args.length; index += 1) {
    const word = args[index] ?? "";
    const named = NAMES_PACKAGE.exec(word);
    if (named !== null) {
      index += named[1] === undefined ? 1 : 0;
      specs.push(named[1] ?? args[index] ?? "");
      last = index;
    } else if (awaited !== "" && word === awaited) {
      awaited = "";
    } else if (!word.startsWith("-")) {
      const what = specs.length > 0 ? { specs, index: last, bin: word } : { specs: [word], index };
      return [word, ...specs].some((each) => each.includes("${"))
        ? unsealable("A variable decides which package it runs.")
        : { type: "runner", ...what, runnerArguments: index + 1 };
    } else if (!CHANGES_NOTHING.test(word)) {
      return unsealable(`Plugseal cannot do what the option ${word.split("=")[0]} asks for.`);
    }
  }
  return unsealable("It names no package.");
}

function lockfileRequest(opened: Package, program: string): PackageRequest | undefined {
  const own = lockfileRequestOf(opened, program);
  return typeof own === "string" ? unsealable(own) : own && { type: "lockfile", ...own };
}

function pythonRequest(args: string[], from: number, variables: string[]): PackageRequest {
  const setting = variables.find((name) => /^UV_/i.test(name));
  const tool = setting ? `It sets ${setting}, which steers uv.` : pythonToolOf(args, from);
  return typeof tool === "string" ? unsealable(tool) : { type: "python", ...tool };
}

/** Undefined for a server that needs no package, or gets its code in another way. */
export function packageRequestOf(
  opened: Package,
  server: McpContribution,
): PackageRequest | undefined {
  const { transport } = server;
  if (transport.type !== "stdio") {
    return undefined;
  }
  const { command, args, env = {} } = transport;
  // READMEs give this form for Windows, where a runner is a batch file.
  const from = programName(command) === "cmd" && args[0]?.toLowerCase() === "/c" ? 2 : 0;
  const program = from === 0 ? command : (args[1] ?? "");
  if (isRelativeCommand(program)) {
    return undefined;
  }
  if (namesEngine(server)) {
    const run = containerRunOf(server);
    return typeof run === "string" ? unsealable(run) : { type: "image", ...run };
  }
  const toolAt = uvxArgumentsAt(programName(program), args, from);
  if (toolAt !== undefined) {
    return pythonRequest(args, toolAt, Object.keys(env));
  }
  const verb = RUNNERS.get(programName(program));
  const firstWord = args.slice(from).find((word) => !word.startsWith("-"));
  if (verb === undefined || (verb !== "" && verb !== firstWord)) {
    return lockfileRequest(opened, programName(program));
  }
  const setting = Object.keys(env).find((name) =>
    /^(?:npm|bun)_config_.*(?:registry|config)$/i.test(name),
  );
  return setting === undefined
    ? runnerRequest(args, from, verb)
    : unsealable(`It chooses a registry of its own, with ${setting}.`);
}
