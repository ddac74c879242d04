import { type Command, InvalidArgumentError, Option } from "commander";
import { lazily, SOURCE_ID, STRICT } from "./declare.ts";

const PATH = ["-p, --path <path>", "the package (default: the working folder)"] as const;
const MAX_DEBOUNCE_MS = 60_000;

function milliseconds(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_DEBOUNCE_MS) {
    throw new InvalidArgumentError(`Give a whole number from 0 to ${MAX_DEBOUNCE_MS}.`);
  }
  return Number(text);
}

function addNewCommand(parent: Command, formats: string[]): Command {
  const format = new Option("--format <format>", `what to make (default: ${formats[0]})`);
  return parent
    .command("new <name>")
    .description("Start a package that validates and runs at once")
    .addOption(format.choices(formats))
    .option("-d, --description <text>", "what it does")
    .option("-a, --author <name>", "who publishes the plugin")
    .option("-o, --output <dir>", "where to make its folder (default: the working folder)")
    .option("--advanced", "a Cortex plugin with a hook")
    .option("--typescript", "a Cortex plugin of native code")
    .action(lazily(() => import("../commands/new.ts"), "create"));
}

function addValidateCommand(parent: Command): Command {
  return parent
    .command("validate [path]")
    .description("Check a package or a dalo source, running none of it")
    .option(...PATH)
    .option(...SOURCE_ID)
    .option("-v, --verbose", "also list its files")
    .option(...STRICT)
    .action(lazily(() => import("../commands/validate.ts"), "validate"));
}

function addBuildCommands(parent: Command): void {
  parent
    .command("build [path]")
    .description("Compile a Cortex plugin with its own compiler")
    .option(...PATH)
    .option("--debug", "keep debugging information, and do not optimise")
    .option("-o, --output <file>", "where to write it (default: the entrypoint)")
    .action(lazily(() => import("../commands/build.ts"), "build"));
  parent
    .command("dev [path]")
    .description("Build for debugging")
    .option(...PATH)
    .option("-w, --watch", "build again whenever the source changes")
    .option("--debounce-ms <ms>", "how long changes must have stopped", milliseconds, 500)
    .action(lazily(() => import("../commands/build.ts"), "dev"));
  parent
    .command("publish [path]")
    .description("Write the archive and list what would ship; uploads nothing")
    .option(...PATH)
    .option("-o, --output <file>", "the .tar.gz to write (default: beside the folder)")
    .option("--dry-run", "the default, and the only mode")
    .action(lazily(() => import("../commands/publish.ts"), "publish"));
}

/** The same commands under `plugin`, with Cortex's aliases. */
export function addAuthorVerbs(plugin: Command): void {
  addNewCommand(plugin, ["cortex", "codeagent"]).alias("create");
  addValidateCommand(plugin).alias("check");
  addBuildCommands(plugin);
}

export function addAuthorCommands(program: Command): void {
  addNewCommand(program, ["skill", "codeagent", "cortex"]);
  addValidateCommand(program);
  addBuildCommands(program);
  program
    .command("keygen [file]")
    .description("Create a signing key")
    .action(lazily(() => import("../commands/sign.ts"), "keygen"));
  program
    .command("sign <folder>")
    .description("Sign a plugin and all its files")
    .option("--key <file>", "the private key (default: the one that keygen makes)")
    .option("--publisher <name>", "the publisher to name in the manifest")
    .action(lazily(() => import("../commands/sign.ts"), "sign"));
}
