import { type Entry, entriesOf, type Fault, faultAt, wordsOf } from "../../base/config/fault.ts";
import { quoteName } from "../../base/config/problem.ts";
import { isPlugsealVariable, steersLoader } from "../environment.ts";
import { isAbsolute, packagePath } from "../paths.ts";
import { duplicateFaults } from "./contribution-rules.ts";
import { isRelativeCommand, programName, roleOf } from "./programs.ts";

const SHELL_SYNTAX = /[$`|&;<>"*?\p{Cc}]|%\w+%|^[~']/u;
const ASSIGNMENT = /^\w+=/;
const START_DIRECTLY = 'Start the program itself: "command": "node", "args": ["server.mjs"].';

/** Options with which a launcher takes a whole command line, or opens a shell. */
const SHELL_OPTIONS = new Map([
  ["env", /^(-[a-z0]*S|--s$|--s=|--sp)/],
  ["sudo", /^(-[is]|--shell|--login)$/],
  ["npx", /^(-y?c|--call)(=|$)/],
  ["npm", /^(-y?c|--call)(=|$)/],
  ["pnpx", /^(-c|--shell-mode)$/],
  ["pnpm", /^(-c|--shell-mode)$/],
]);
const LAUNCH_SUBCOMMANDS = new Set(["exec", "x", "dlx", "run", "tool"]);
const OPTION_WITH_VALUE =
  /^(-[pwuC]|--(package|from|with|python|prefix|registry|workspace|cache|loglevel|(script-)?shell))$/;

/** A space is fine in the folders of a path, such as `C:\Program Files\nodejs\node.exe`. */
function isCommandLine(command: string): boolean {
  const [first = "", ...rest] = command.split(/\s/);
  if (rest.length === 0) {
    return false;
  }
  const startsAsPath = isAbsolute(first) || first.startsWith("./");
  const endsAsPath = /[/\\]/.test(rest.at(-1) ?? "");
  const hasArgument = rest.some((word) => /^[-./\\]/.test(word));
  return !startsAsPath || !endsAsPath || hasArgument || roleOf(first) !== undefined;
}

/** A runner's own words, up to the program that it starts. The rest belong to that program. */
function runnerWords(args: string[]): string[] {
  const program = args.findIndex(
    (word, index) =>
      !word.startsWith("-") &&
      !LAUNCH_SUBCOMMANDS.has(word) &&
      !OPTION_WITH_VALUE.test(args[index - 1] ?? ""),
  );
  return program === -1 ? args : args.slice(0, program + 1);
}

/** A wrapper's words, up to an interpreter. Any other program cannot be told from an option. */
function wrapperWords(args: string[]): string[] {
  const interpreter = args.findIndex(
    (word, index) => roleOf(word) === "interpreter" && !args[index - 1]?.startsWith("-"),
  );
  return interpreter === -1 ? args : args.slice(0, interpreter);
}

/** The arguments that decide what gets started. */
function launchWords(command: string, args: string[]): string[] {
  if (roleOf(command) === "wrapper") {
    return wrapperWords(args);
  }
  if (roleOf(command) !== "runner") {
    return [];
  }
  if (programName(command) === "npm" && !args.includes("--")) {
    // npm, unlike npx, also takes the options that follow the program.
    return args;
  }
  const own = runnerWords(args);
  // A runner can start a wrapper, as in `npx cross-env`.
  return roleOf(own.at(-1) ?? "") === "wrapper" ? wrapperWords(args) : own;
}

function launchFaults(server: Entry, command: string, args: string[]): Fault[] {
  const launchers = new Set([programName(command)]);
  for (const [index, word] of launchWords(command, args).entries()) {
    const path = [...server.path, "args", index];
    if (ASSIGNMENT.test(word) && (launchers.has("env") || launchers.has("cross-env"))) {
      const fix = 'Remove it, and declare the variable by name under "credentials".';
      return [{ path, message: "A manifest cannot carry environment values.", fix }];
    }
    const isShell = roleOf(word) === "shell" && !word.startsWith("@");
    if (isShell || [...launchers].some((name) => SHELL_OPTIONS.get(name)?.test(word))) {
      const message = `This makes ${programName(command)} start a shell or a command line, which is not allowed.`;
      return [{ path, message, fix: START_DIRECTLY }];
    }
    if (roleOf(word) !== undefined) {
      launchers.add(programName(word));
    }
  }
  return [];
}

function commandFaults(server: Entry): Fault[] {
  const { command } = server.fields;
  if (typeof command !== "string") {
    return [];
  }
  if (SHELL_SYNTAX.test(command)) {
    const message = "The command holds shell syntax, but no shell will expand or run it.";
    return [faultAt(server, "command", message, START_DIRECTLY)];
  }
  if (isCommandLine(command)) {
    const message = "This is a command line, not one program.";
    const fix = 'Keep only the program here, and move each argument to "args".';
    return [faultAt(server, "command", message, fix)];
  }
  if (roleOf(command) === "shell") {
    const message = `${programName(command)} is a shell, and a server is started without one.`;
    return [faultAt(server, "command", message, START_DIRECTLY)];
  }
  if (isRelativeCommand(command) && packagePath(command) === undefined) {
    const message = "The command leads outside the plugin's folder.";
    const fix = "Move the program into the folder, or name one that is on the PATH.";
    return [faultAt(server, "command", message, fix)];
  }
  return launchFaults(server, command, wordsOf(server, "args") ?? []);
}

function variableFaults(credential: Entry): Fault[] {
  const { name } = credential.fields;
  if (typeof name !== "string") {
    return [];
  }
  const fix = "Use a name of the server's own, such as TRACKER_TOKEN.";
  if (isPlugsealVariable(name)) {
    return [faultAt(credential, "name", `${quoteName(name)} is reserved for Plugseal.`, fix)];
  }
  if (steersLoader(name)) {
    const message = `${quoteName(name)} decides which code a program loads, so it cannot be a credential.`;
    return [faultAt(credential, "name", message, fix)];
  }
  return [];
}

/** No shell layer, and no credential that could change what runs. */
export function serverFaults(root: Entry): Fault[] {
  return entriesOf(root, "mcp").flatMap((server) => {
    const credentials = entriesOf(server, "credentials");
    return [
      ...commandFaults(server),
      ...credentials.flatMap(variableFaults),
      ...duplicateFaults(credentials, "name"),
    ];
  });
}
