import { type Command, Option } from "commander";
import { lazily } from "./declare.ts";

export function addTeamCommands(program: Command): void {
  program
    .command("lock")
    .description("Write plugseal.lock.json for what is installed")
    .action(lazily(() => import("../commands/lock.ts"), "lock"));
  program
    .command("attest <id>")
    .description("Sign your review of an extension, or withdraw it")
    .option("--accept <digest>", "the digest that you reviewed")
    .option("--boundary <id...>", "the hooks, servers and other parts that you reviewed too")
    .option("--key <file>", "the private key (default: the one that keygen makes)")
    .option("--name <reviewer>", "your name, to show beside the key")
    .option("--expires <when>", "days such as 90d, or a last day such as 2030-06-30")
    .addOption(
      new Option("--withdraw", "take back all your reviews of it").conflicts([
        "accept",
        "boundary",
        "name",
        "expires",
      ]),
    )
    .action(lazily(() => import("../commands/attest.ts"), "attest"));

  const reviewers = program.command("reviewers").description("List, trust or revoke reviewers");
  reviewers
    .command("list", { isDefault: true })
    .description("List the keys that are trusted here, or have signed a review")
    .action(lazily(() => import("../commands/reviewers.ts"), "list"));
  reviewers
    .command("show <fingerprint>")
    .description("Show what a reviewer has signed, and the hash of that set")
    .action(lazily(() => import("../commands/reviewers.ts"), "show"));
  reviewers
    .command("trust <fingerprint>")
    .description("Trust a key as a reviewer's, in this workspace")
    .action(lazily(() => import("../commands/reviewers.ts"), "trust"));
  reviewers
    .command("revoke <fingerprint>")
    .description("Stop trusting a reviewer, and disable what was enabled on their word")
    .action(lazily(() => import("../commands/reviewers.ts"), "revoke"));
}
