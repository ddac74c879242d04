import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { addApprovalCommands } from "./groups/approval.ts";
import { addAuthorCommands } from "./groups/author.ts";
import { addCredentialCommands } from "./groups/credentials.ts";
import { addReviewCommands } from "./groups/review.ts";
import { addRunCommands } from "./groups/run.ts";
import { addUpdateCommands } from "./groups/update.ts";
import { addWorkspaceCommands } from "./groups/workspace.ts";

const EXAMPLES = `
Examples:
  plugseal scan anthropics/skills                  See what a repository holds
  plugseal review ./some-skill                     See what it can do
  plugseal install ./some-skill                    Review it, then say yes or no
  plugseal install ./some-skill --accept <digest>  The same, in a script
  plugseal verify                                  Fail if any approved byte changed`;

export function createProgram(): Command {
  const program = new Command("plugseal")
    .description("Nothing reaches your agent unless you approved those exact bytes.")
    .version(packageJson.version)
    .option("-C, --workspace <dir>", "the project (default: the current one)")
    .addOption(new Option("--global", "use Personal, at your home folder").conflicts("workspace"))
    .option("--json", "print one JSON value")
    .addHelpText("after", EXAMPLES)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeErr: () => undefined })
    .helpCommand(false)
    .exitOverride();
  addReviewCommands(program);
  addApprovalCommands(program);
  addRunCommands(program);
  addCredentialCommands(program);
  addUpdateCommands(program);
  addWorkspaceCommands(program);
  addAuthorCommands(program);
  return program;
}
