import { Command, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
// Most commands need what `list` needs, and one file loads faster than six.
import { list } from "./commands/list.ts";
import { deliver, type Report } from "./report.ts";

const EXAMPLES = `
Examples:
  plugseal scan anthropics/skills                  See what a repository holds
  plugseal review ./some-skill                     See what it can do
  plugseal install ./some-skill                    Review it, then say yes or no
  plugseal install ./some-skill --accept <digest>  The same, in a script
  plugseal verify                                  Fail if any approved byte changed`;

const STRICT = ["--strict", "hold skills to the strict profile"] as const;
const REF = ["--ref <ref>", "a branch, tag or commit on GitHub"] as const;
const TOKEN = ["--github-token-env <name>", "send GitHub the token in this variable"] as const;
const FORCE = ["--force", "replace local edits, keeping them in the trash"] as const;
const AS = ["--as <id>", "import under another id"] as const;
const TRUST = ["--trust-publisher <fingerprint>", "also trust this signing key", collect] as const;

/** For a flag that may be repeated. A variadic one would swallow the source that follows it. */
function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/**
 * Makes a command's action from a function that is loaded only when the command runs. The
 * function takes the command's arguments, then its flags together with the global ones.
 */
function lazily<Name extends string>(
  load: () => Promise<Record<Name, (...input: never[]) => Promise<Report>>>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function run(this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const action = (await load())[name];
    const report = await action(...([...this.processedArgs, options] as never[]));
    deliver(report, options.json === true);
  };
}

function withSourceOptions(command: Command): Command {
  return command
    .option(...REF)
    .option("--entry <name>", "a marketplace entry that has no manifest of its own")
    .option(...TOKEN)
    .option(...STRICT);
}

function addReviewCommands(program: Command): void {
  program.commandsGroup("Look before you import:");
  program
    .command("browse")
    .description("List the bundled and built-in extensions")
    .action(lazily(() => import("./commands/discover.ts"), "browse"));
  program
    .command("search <words...>")
    .description("Search GitHub for repositories")
    .option(...TOKEN)
    .action(lazily(() => import("./commands/discover.ts"), "search"));
  program
    .command("scan <source>")
    .description("List what could be imported")
    .option(...REF)
    .option(...TOKEN)
    .option(...STRICT)
    .action(lazily(() => import("./commands/discover.ts"), "scan"));
  withSourceOptions(program.command("review <source-or-id>"))
    .description("Show everything, and change nothing")
    .option("--file <path>", "show one of its files")
    .action(lazily(() => import("./commands/review.ts"), "review"));
}

function addApprovalCommands(program: Command): void {
  program.commandsGroup("Import and approve:");
  withSourceOptions(program.command("install <source>"))
    .description("Import and enable")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...AS)
    .action(lazily(() => import("./commands/enable.ts"), "install"));
  withSourceOptions(program.command("import <source>"))
    .description("Copy into the workspace, disabled")
    .addOption(new Option("--all", "import everything that scan lists").conflicts(["as", "entry"]))
    .option("--accept <digest>", "import only what has this digest", collect)
    .option(...AS)
    .action(lazily(() => import("./commands/import.ts"), "importSource"));
  program
    .command("enable <id...>")
    .description("Approve an extension's exact bytes")
    .option("--accept <digest...>", "the digest that you reviewed, one for each id")
    .option(...TRUST)
    .action(lazily(() => import("./commands/enable.ts"), "enable"));
  program
    .command("approve <id> <boundary>")
    .description("Approve one boundary, such as mcp:<name>")
    .option("--accept <hash>", "the hash that you reviewed")
    .action(lazily(() => import("./commands/boundary.ts"), "approve"));
  program
    .command("revoke <id> <boundary>")
    .description("Withdraw the approval of one boundary")
    .action(lazily(() => import("./commands/boundary.ts"), "revoke"));
}

function addUpdateCommands(program: Command): void {
  program.commandsGroup("Update:");
  program
    .command("outdated")
    .description("Check for updates, and change nothing")
    .option(...TOKEN)
    .action(lazily(() => import("./commands/update.ts"), "outdated"));
  withSourceOptions(program.command("update <id>"))
    .description("Show an update's diff, then replace")
    .option("--source <source>", "take it from here, from now on")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...FORCE)
    .action(lazily(() => import("./commands/update.ts"), "update"));
  program
    .command("rollback <id>")
    .description("Go back to the version before the last update")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...FORCE)
    .action(lazily(() => import("./commands/update.ts"), "rollback"));
}

function addWorkspaceCommands(program: Command): void {
  program.commandsGroup("Manage a workspace:");
  program
    .command("open [dir]")
    .description("Open the app, as plugseal alone does")
    .action(lazily(() => import("./commands/open.ts"), "open"));
  program
    .command("list")
    .description("List extensions, hashing every byte again")
    .option("--enabled", "only those in service")
    .option("--disabled", "only those that are disabled")
    .action(lazily(async () => ({ list }), "list"));
  program
    .command("show <id>")
    .description("Show one extension's status and abilities")
    .action(lazily(() => import("./commands/review.ts"), "show"));
  program
    .command("verify")
    .description("Fail if anything is changed, missing or invalid")
    .action(lazily(() => import("./commands/verify.ts"), "verify"));
  program
    .command("disable <id...>")
    .description("Take out of service")
    .action(lazily(() => import("./commands/enable.ts"), "disable"));
  program
    .command("restore <id>")
    .description("Put the approved version back")
    .action(lazily(() => import("./commands/remove.ts"), "restore"));
  program
    .command("remove <id...>")
    .description("Move to the trash")
    .option("-y, --yes", "do not ask")
    .action(lazily(() => import("./commands/remove.ts"), "remove"));

  const trash = program.command("trash").description("List or recover what was removed");
  trash
    .command("list", { isDefault: true })
    .description("List the trash")
    .action(lazily(() => import("./commands/remove.ts"), "listTrash"));
  trash
    .command("recover <entry-or-id>")
    .description("Undo a removal; it comes back disabled")
    .action(lazily(() => import("./commands/remove.ts"), "recover"));

  const publishers = program.command("publishers").description("List or revoke trusted keys");
  publishers
    .command("list", { isDefault: true })
    .description("List the keys that this workspace trusts")
    .action(lazily(() => import("./commands/publishers.ts"), "listPublishers"));
  publishers
    .command("revoke <fingerprint>")
    .description("Stop trusting a key, and disable what it signed")
    .action(lazily(() => import("./commands/publishers.ts"), "revoke"));

  program
    .command("audit")
    .description("Show the journal of approvals, trust and refusals")
    .option("--all", "of every workspace")
    .option("--limit <count>", "how many of the latest events", "100")
    .action(lazily(() => import("./commands/audit.ts"), "audit"));
}

function addAuthorCommands(program: Command): void {
  program.commandsGroup("For authors:");
  program
    .command("validate <path>")
    .description("Check a package")
    .option(...STRICT)
    .action(lazily(() => import("./commands/validate.ts"), "validate"));
  program
    .command("keygen [file]")
    .description("Create a signing key")
    .action(lazily(() => import("./commands/sign.ts"), "keygen"));
  program
    .command("sign <folder>")
    .description("Sign a plugin and all its files")
    .option("--key <file>", "the private key (default: the one that keygen makes)")
    .option("--publisher <name>", "the publisher to name in the manifest")
    .action(lazily(() => import("./commands/sign.ts"), "sign"));
}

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
  addUpdateCommands(program);
  addWorkspaceCommands(program);
  addAuthorCommands(program);
  return program;
}
