import { type Command, Option } from "commander";
import { TRASH_DAYS } from "../../../shared/clutter.ts";
import { collect, lazily } from "./declare.ts";
import { addListCommand } from "./list.ts";

export function addWorkspaceCommands(program: Command): void {
  program
    .command("open [dir]")
    .description("Open the app, as plugseal alone does")
    .action(lazily(() => import("../commands/open.ts"), "open"));
  addListCommand(program);
  program
    .command("show <id>")
    .description("Show one extension's status and abilities")
    .action(lazily(() => import("../commands/review.ts"), "show"));
  program
    .command("verify")
    .summary("Fail if any approved byte has changed")
    .description("Fail if anything is changed, missing or invalid, or departs from the lockfile")
    .option("--reviewer <fingerprint>", "also fail on what this key has not signed", collect)
    .action(lazily(() => import("../commands/verify.ts"), "verify"));
  program
    .command("doctor")
    .description("Check the state, the keyring, servers, rules and agents' entries")
    .option("--fix", "first repair whatever takes no approval")
    .action(lazily(() => import("../commands/doctor.ts"), "doctor"));
  program
    .command("disable <id...>")
    .description("Switch an extension off, and take it from the agents")
    .action(lazily(() => import("../commands/enable.ts"), "disable"));
  program
    .command("restore <id>")
    .description("Put the approved version back")
    .action(lazily(() => import("../commands/remove.ts"), "restore"));
  program
    .command("remove <id...>")
    .description("Move an extension to the trash")
    .option("-y, --yes", "do not ask")
    .action(lazily(() => import("../commands/remove.ts"), "remove"));

  const trash = program.command("trash").description("List or recover what was removed");
  trash
    .command("list", { isDefault: true })
    .description("List the trash")
    .action(lazily(() => import("../commands/remove.ts"), "listTrash"));
  trash
    .command("recover <entry-or-id>")
    .description("Undo a removal, with its approvals and credentials")
    .action(lazily(() => import("../commands/remove.ts"), "recover"));

  program
    .command("prune")
    .summary("Delete old copies, trash and downloads")
    .description("Delete unused sealed copies, old trash and old downloads, of every workspace")
    .option(
      "--older-than <days>",
      "the age of the trash and downloads to delete",
      String(TRASH_DAYS),
    )
    .option("--dry-run", "only say what would go")
    .option("-y, --yes", "do not ask")
    .action(lazily(() => import("../commands/prune.ts"), "pruneHome"));

  program
    .command("moved")
    .description("Say whether this folder is a project that was moved or restored")
    .option("--from <path>", "it is the project that was at this path")
    .addOption(new Option("--separate", "it is another project").conflicts("from"))
    .action(lazily(() => import("../commands/moved.ts"), "moved"));

  const publishers = program.command("publishers").description("List or revoke trusted keys");
  publishers
    .command("list", { isDefault: true })
    .description("List the keys that this workspace trusts")
    .action(lazily(() => import("../commands/publishers.ts"), "listPublishers"));
  publishers
    .command("revoke <fingerprint>")
    .description("Stop trusting a key, and disable what it signed")
    .action(lazily(() => import("../commands/publishers.ts"), "revoke"));

  program
    .command("audit")
    .description("Show the journal of approvals, trust and refusals")
    .option("--all", "of every workspace")
    .option("--kind <kind>", "only events of this kind, such as refused; may be repeated", collect)
    .option("--extension <id>", "only events about this extension")
    .option("--limit <count>", "how many of the latest events", "100")
    .action(lazily(() => import("../commands/audit.ts"), "audit"));
}
