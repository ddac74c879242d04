import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { addListCommand } from "./groups/list.ts";

/** The program's flags are taken from anywhere in the line, and install has a --version of its own. */
function versionFlags(args: string[]): string {
  const installs = args.includes("install") || args.includes("add");
  return installs ? "-V" : "-V, --version";
}

export async function createProgram(args: string[]): Promise<Command> {
  const program = new Command("plugseal")
    .description("Nothing reaches your agent unless you approved those exact bytes.")
    .version(packageJson.version, versionFlags(args), "print the version")
    .helpOption("-h, --help", "show help")
    .option("-C, --workspace <dir>", "the project (default: the current one)")
    .addOption(new Option("--global", "use Personal, at your home folder").conflicts("workspace"))
    .option("--json", "print one JSON value")
    .configureOutput({ writeErr: () => undefined })
    .exitOverride();
  // Declaring every command takes as long as listing twenty extensions, and scripts list often.
  if (args[0] === "list" && !args.includes("--help") && !args.includes("-h")) {
    addListCommand(program);
  } else {
    (await import("./groups/all.ts")).addAllCommands(program);
  }
  return program;
}
