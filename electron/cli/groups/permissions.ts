import type { Command } from "commander";
import { lazily } from "./declare.ts";

const PATTERN = ["--pattern <glob>", "only for commands, paths or names that match"] as const;

export function addPermissionCommands(program: Command): void {
  const load = (): Promise<typeof import("../commands/permissions.ts")> =>
    import("../commands/permissions.ts");
  const permissions = program.command("permissions").description("Show, try or edit the rules");
  permissions
    .command("list", { isDefault: true })
    .description("Show the rules in effect, and where each comes from")
    .action(lazily(load, "list"));
  permissions
    .command("check <type> <subject...>")
    .description("Say what would happen to a read, edit, bash, skill, mcp or connect call")
    .action(lazily(load, "check"));
  permissions
    .command("set <key> <value>")
    .description("Set a rule or a mode in your own config.toml")
    .option(...PATTERN)
    .action(lazily(load, "set"));
  permissions
    .command("unset <key>")
    .description("Remove one")
    .option(...PATTERN)
    .action(lazily(load, "unset"));
  permissions
    .command("approve <file>")
    .description("Let a project's file loosen your rules")
    .option("--accept <digest>", "the digest of the file that you read")
    .action(lazily(load, "approve"));
  permissions
    .command("revoke <file>")
    .description("Withdraw that approval")
    .action(lazily(load, "revoke"));
}
