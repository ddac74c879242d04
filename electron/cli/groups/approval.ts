import { type Command, Option } from "commander";
import {
  ACCEPT_COMMAND,
  ACCEPT_RISK,
  AS,
  collect,
  lazily,
  TRUST,
  TRUST_CODE,
  withAccessOptions,
  withSourceOptions,
} from "./declare.ts";

function withInstallOptions(command: Command): Command {
  return withAccessOptions(withSourceOptions(command))
    .option(...ACCEPT_COMMAND)
    .option(...TRUST)
    .option(...TRUST_CODE)
    .option(...ACCEPT_RISK)
    .option(...AS)
    .option("--version <version>", "take only this version; on GitHub, look for its tag")
    .option("-f, --force", "replace what is installed, keeping it in the trash");
}

export function addApprovalCommands(program: Command): void {
  withInstallOptions(program.command("install [source]"))
    .description("Review and enable a package, or fetch the lockfile's")
    .option("--accept <digest>", "the digest that you reviewed, once for each package", collect)
    .action(lazily(() => import("../commands/install.ts"), "install"));
  withInstallOptions(program.command("add <source>"))
    .description("Install, and declare a CodeWork plugin in its settings")
    .option("--accept <digest>", "the digest that you reviewed")
    .option("-g", "the same as --global")
    .action(lazily(() => import("../commands/add.ts"), "add"));
  withSourceOptions(program.command("import <source>"))
    .description("Copy a package into the workspace, and leave it disabled")
    .addOption(new Option("--all", "import everything that scan lists").conflicts(["as", "entry"]))
    .option("--accept <digest>", "import only what has this digest", collect)
    .option(...AS)
    .action(lazily(() => import("../commands/import.ts"), "importSource"));
  withAccessOptions(program.command("enable [id...]"))
    .description("Approve an extension's exact bytes")
    .option("--accept <digest...>", "the digest that you reviewed, one for each id")
    .option("--reviewed-by <fingerprint>", "all that this reviewer has signed, in place of ids")
    .option(...TRUST)
    .addOption(new Option(...TRUST_CODE).conflicts("reviewedBy"))
    .option(...ACCEPT_RISK)
    .action(lazily(() => import("../commands/enable.ts"), "enable"));
  program
    .command("trust <id>")
    .description("Let an enabled plugin's native code run")
    .option("-y, --yes", "do not ask")
    .action(lazily(() => import("../commands/trust.ts"), "trust"));
  withAccessOptions(program.command("approve <id> [part...]"))
    .usage("[options] <id> <part>")
    .description("Approve one hook, server or other part, such as mcp:<name>")
    .option("--accept <hash>", "the hash that you reviewed")
    .option("--fail-open", "for a hook: let calls through when it cannot answer")
    .option("--fail-closed", "for a hook: block calls when it cannot answer")
    .option("--may-grant", "for a hook: let it allow calls in your place")
    .option(...ACCEPT_RISK)
    .action(lazily(() => import("../commands/boundary.ts"), "approve"));
  program
    .command("revoke <id> [part...]")
    .usage("[options] <id> <part>")
    .description("Withdraw the approval of one hook, server or other part")
    .action(lazily(() => import("../commands/boundary.ts"), "revoke"));
}
