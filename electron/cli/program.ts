import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { addListCommand } from "./groups/list.ts";

const EXAMPLES = `
Examples:
  plugseal scan anthropics/skills                  See what a repository holds
  plugseal review ./some-skill                     See what it can do
  plugseal install ./some-skill                    Review it, then say yes or no
  plugseal install ./some-skill --accept <digest>  The same, in a script
  plugseal verify                                  Fail if any approved byte changed`;

/** The program's flags are taken from anywhere in the line, and install has a --version of its own. */
function versionFlags(args: string[]): string {
  const installs = args.includes("install") || args.includes("add");
  return installs ? "-V" : "-V, --version";
}

export async function createProgram(args: string[]): Promise<Command> {
  const program = new Command("plugseal")
    .description("Nothing reaches your agent unless you approved those exact bytes.")
    .version(packageJson.version, versionFlags(args))
    .option("-C, --workspace <dir>", "the project (default: the current one)")
    .addOption(new Option("--global", "use Personal, at your home folder").conflicts("workspace"))
    .option("--json", "print one JSON value")
    .addHelpText("after", EXAMPLES)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeErr: () => undefined })
    .helpCommand(false)
    .exitOverride();
  // Declaring every command takes as long as listing twenty extensions, and scripts list often.
  if (args[0] === "list") {
    addListCommand(program);
  } else {
    (await import("./groups/all.ts")).addAllCommands(program);
  }
  return program;
}
