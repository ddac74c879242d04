import { splitCommand } from "../../trust/policy/shell-command.ts";

function setOf(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

/** Every other command is refused, so that a new one is safe until it is listed here. */
const READ_ONLY = setOf(
  "agents audit browse check doctor help inventory list outdated plan review scan search show status validate verify",
);
const PLUGIN_VERBS = ["list", "ls", "show", "info", "search", "browse", "validate", "check"];
/** These list when they stand alone, and otherwise only with one of the given subcommands. */
const READ_ONLY_GROUPS = new Map([
  ["config", ["list"]],
  ["hook", ["list", "show"]],
  ["permissions", ["list", "check"]],
  ["plugin", PLUGIN_VERBS],
  ["plugins", PLUGIN_VERBS],
  ["publishers", ["list"]],
  ["reviewers", ["list", "show"]],
  ["tool", ["list", "show", "audit"]],
  ["trash", ["list"]],
]);
const PLAIN_FLAGS = setOf("--json --global -V");
const FOLDER_FLAGS = setOf("-C --workspace");
const HELP_FLAGS = setOf("--help -h");

/** Programs to which "plugseal" is a word or a file name. Any other program might start it. */
const STARTS_NOTHING =
  setOf(`[ [[ ag awk basename cat cd chmod cp cut diff dirname du echo egrep fgrep file gh git
  grep head jq ln ls man mkdir mv printf pushd readlink realpath rg rm rmdir sed sort stat tail tar tee
  test touch tr tree type uniq wc whereis which`);
/** The same, also behind another program, as in `xargs grep -l plugseal`. */
const SEARCHES = setOf("grep egrep fgrep rg");
const RUNS_ITS_INPUT = setOf("sh bash dash ash ksh zsh fish eval source .");
const ADDS_ARGUMENTS = setOf("xargs parallel");
/** What follows these is a package, a folder or a name to look for. */
const NAMING_FLAGS = setOf("-C --package --prefix --workspace --filter -name -iname -path");

const MENTION = /plugseal/i;
const PROGRAM = /^plugseal(\.(cjs|js|cmd|exe|ps1|appimage)|@.*)?$/;
const COMPUTED = /[$`*?{]/;
const ACCEPTS = /(^| )--(accept|accept-command|trust-publisher)[ =][0-9a-f]{64}\b/i;
const MAX_SCRIPTS = 100;

function programName(word: string): string {
  return (word.split(/[\\/]/).at(-1) ?? "").toLowerCase();
}

function withoutGlobalFlags(args: string[]): string[] {
  const rest: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    // As in `npm exec plugseal -- list`.
    const isLeadingDashes = word === "--" && index === 0;
    // After a command it may be install's flag, which takes the next word as its value.
    const isPlain = PLAIN_FLAGS.has(word) || (word === "--version" && rest.length === 0);
    if (FOLDER_FLAGS.has(word)) {
      index++;
    } else if (!isPlain && !/^(-C|--workspace=)/.test(word) && !isLeadingDashes) {
      rest.push(word);
    }
  }
  return rest;
}

/** `plugin review` approves, unless it is plainly a dry run. */
function isDryReview([group = "", verb, ...rest]: string[]): boolean {
  const [id = "", ...others] = rest.filter((word) => word !== "--dry-run");
  const isPlain = rest.length === 2 && others.length === 0 && /^\w[\w.:-]*$/.test(id);
  return ["plugin", "plugins"].includes(group) && verb === "review" && isPlain;
}

export function onlyReads(args: string[]): boolean {
  const words = withoutGlobalFlags(args);
  const [command, subcommand] = words;
  const firstFlag = words.find((word) => word.startsWith("-")) ?? "";
  const mayFix =
    command === "doctor" && words.some((word) => word === "--fix" || COMPUTED.test(word));
  const isReadOnly = READ_ONLY.has(command ?? "") && !mayFix;
  if (command === undefined || isReadOnly || HELP_FLAGS.has(firstFlag)) {
    return true;
  }
  if (isDryReview(words)) {
    return true;
  }
  // Alone it is the dispatcher, which would run hooks on a made-up event.
  if (command === "hook" && subcommand === undefined) {
    return false;
  }
  if (command === "tools") {
    return !words.some((word) => word.startsWith("--accept") || COMPUTED.test(word));
  }
  const subcommands = READ_ONLY_GROUPS.get(command);
  return (
    subcommands !== undefined && (subcommand === undefined || subcommands.includes(subcommand))
  );
}

/** Where in a command Plugseal is started, or -1. */
function startOfPlugseal(words: string[], isMentioned: boolean): number {
  return words.findIndex((word, index) => {
    if (PROGRAM.test(programName(word))) {
      const isNamedAgain = PROGRAM.test(words[index + 1] ?? "");
      const before = words.findLast((each, at) => at < index && !each.startsWith("-")) ?? "";
      return !isNamedAgain && !NAMING_FLAGS.has(words[index - 1] ?? "") && !SEARCHES.has(before);
    }
    // As in `P=plugseal; $P enable`.
    return index === 0 && isMentioned && COMPUTED.test(programName(word));
  });
}

function approves(words: string[], isMentioned: boolean): boolean {
  // Whatever name the program has been given, a pinned hash shows what it is.
  if (ACCEPTS.test(words.join(" "))) {
    return true;
  }
  const start = startOfPlugseal(words, isMentioned);
  if (start === -1) {
    return false;
  }
  const isFed = words.slice(0, start).some((word) => ADDS_ARGUMENTS.has(programName(word)));
  const args = words.slice(start + 1);
  const [command = "", subcommand = ""] = withoutGlobalFlags(args);
  const isFixed =
    (READ_ONLY.has(command) && command !== "doctor") ||
    READ_ONLY_GROUPS.get(command)?.includes(subcommand);
  return isFed ? !isFixed : !onlyReads(args);
}

/** As the `sh` of `echo … | sh` does. */
function runsItsInput([program = "", ...args]: string[]): boolean {
  const namesNoScript = args.every((word) => word.startsWith("-") || COMPUTED.test(word));
  return RUNS_ITS_INPUT.has(programName(program)) && namesNoScript;
}

/**
 * Whether a shell command would start Plugseal to do anything but read. This is a guard rail:
 * it reads the command line, and cannot see into a script file.
 */
export function runsApprovingCommand(command: string): boolean {
  // A set is iterated to its end even as it grows, and takes no script twice.
  const scripts = new Set([command]);
  for (const script of scripts) {
    const { parts } = splitCommand(script);
    const isMentioned = parts.some((words) => words.some((word) => MENTION.test(word)));
    const textMayRun = parts.some(runsItsInput);
    for (const words of parts) {
      const mayStart = textMayRun || !STARTS_NOTHING.has(programName(words[0] ?? ""));
      if (mayStart && approves(words, isMentioned)) {
        return true;
      }
      // One word may be a command line in its turn, as after `env -S`, `npx -c` or `alias p=`,
      // or a substitution nested deeper than the splitter goes.
      const candidates = mayStart ? words : words.filter((word) => word.includes("$("));
      for (const word of candidates.filter((each) => MENTION.test(each))) {
        scripts.add(word.replace(/^[\w-]+=/, ""));
      }
    }
    if (scripts.size > MAX_SCRIPTS) {
      return true;
    }
  }
  return false;
}
