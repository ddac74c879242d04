import type { Command } from "commander";
import { lazily, withAccessOptions } from "./declare.ts";

export function addServerGroup(program: Command): void {
  const group = program.command("mcp").description("Find and add MCP servers");
  withAccessOptions(group.command("add [server...]"))
    .description("Review and add one, from its JSON, command, URL or bundle")
    .option("--name <name>", "the name to give it, or which of several to take")
    .option("--accept <digest>", "the digest that you reviewed")
    .action(lazily(() => import("../commands/mcp.ts"), "addServer"));
  group
    .command("search <words...>")
    .description("Search the MCP registry")
    .action(lazily(() => import("../commands/mcp.ts"), "searchServers"));
}
