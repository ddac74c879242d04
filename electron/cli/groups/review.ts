import type { Command } from "commander";
import { FULL, lazily, REF, SOURCE_ID, STRICT, TOKEN, withSourceOptions } from "./declare.ts";

export function addReviewCommands(program: Command): void {
  program
    .command("browse")
    .description("List the bundled and built-in extensions")
    .action(lazily(() => import("../commands/discover.ts"), "browse"));
  program
    .command("search <words...>")
    .description("Search GitHub for repositories")
    .option(...TOKEN)
    .action(lazily(() => import("../commands/discover.ts"), "search"));
  program
    .command("scan <source>")
    .description("List the packages in a repository, folder or archive")
    .option(...REF)
    .option(...SOURCE_ID)
    .option(...TOKEN)
    .option(...STRICT)
    .action(lazily(() => import("../commands/discover.ts"), "scan"));
  withSourceOptions(program.command("review <source-or-id>"))
    .description("Show what a package would do, and change nothing")
    .option(...FULL)
    .option("--file <path>", "show one of its files")
    .option("--packages", "list every package of its servers")
    .action(lazily(() => import("../commands/review.ts"), "review"));
}
