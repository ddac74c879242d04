import type { Command } from "commander";
import { lazily } from "./declare.ts";

function load(): Promise<typeof import("../commands/local-tools.ts")> {
  return import("../commands/local-tools.ts");
}

export function addToolGroup(program: Command): void {
  const tool = program
    .command("tool")
    .description("Inspect and approve local tools, each named as <id>#tool:<name>");
  tool
    .command("list [id]", { isDefault: true })
    .description("List local tools, with their states")
    .action(lazily(load, "listTools"));
  tool
    .command("show <tool>")
    .description("Show a tool's contract, hash and state")
    .action(lazily(load, "showTool"));
  tool
    .command("audit <tool>")
    .description("Show a tool's files and findings, and check its sealed copy")
    .action(lazily(load, "auditTool"));
  tool
    .command("approve <tool>")
    .description("Approve a tool's contract")
    .option("--accept <hash>", "the hash that you reviewed")
    .action(lazily(load, "approveTool"));
  tool
    .command("revoke <tool>")
    .description("Withdraw a tool's approval")
    .action(lazily(load, "revokeTool"));
}

export function addHookVerbs(hook: Command): void {
  hook
    .command("list [id]")
    .description("List the hooks that call local tools, with their states")
    .action(lazily(load, "listHooks"));
  hook
    .command("show <hook>")
    .description("Show one of them, named as <id>#hook:<name>")
    .action(lazily(load, "showHook"));
}
