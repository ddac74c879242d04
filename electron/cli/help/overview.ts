import type { Command } from "commander";

const DAILY: [string, string][] = [
  ["install <source>", "Read the review of a skill or plugin, then say yes or no"],
  ["mcp add <server>", "Add an MCP server, through the same review"],
  ["link <agent>", "Deliver what is enabled to an agent, such as claude"],
  ["list", "See what is installed, and whether it has changed"],
  ["waiting", "See all that needs your answer"],
  ["update", "Read what each new version changes, then take it"],
  ["enable <id>", "Approve an extension as it is now"],
  ["disable <id>", "Take an extension away from your agents"],
  ["remove <id>", "Move an extension to the trash"],
  ["verify", "Fail if any approved byte has changed"],
];

/** Every top-level command, by what a person has come to do. */
const TOPICS: Record<string, string> = {
  Find: "browse search scan review inventory",
  Install: "install import add adopt mcp",
  Approve: "enable disable approve revoke trust",
  Deliver: "agents link unlink status plan sync",
  Manage: "open list show restore remove trash prune moved",
  Update: "outdated update rollback",
  Check: "waiting verify doctor audit",
  Run: "serve run tools tool hook",
  Configure: "config credentials login logout permissions completion",
  Teams: "lock attest reviewers publishers",
  Authors: "new validate build dev publish keygen sign",
  Plugins: "plugin select unselect decline undecline instructions",
};

const ONE_COMMAND: [string, string] = ["help <command>", "Explain one command, with examples"];

function twoColumns(rows: [string, string][], width: number): string {
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

function page(program: Command, sections: [title: string, rows: [string, string][]][]): string {
  const options = program.options.map((each): [string, string] => [each.flags, each.description]);
  const bodies = [...sections, ["Options", options] as const].map(([title, rows]) => {
    const width = Math.max(12, ...rows.map(([left]) => left.length));
    return `${title}:\n${twoColumns(rows, width)}`;
  });
  const opening = `${program.description()}\nWith no command, it opens the app.`;
  return `${["Usage: plugseal [command] [options]", opening, ...bodies].join("\n\n")}\n`;
}

export function dailyCommands(program: Command): string {
  return page(program, [
    ["Everyday commands", DAILY],
    ["More", [ONE_COMMAND, ["help --all", "List every command"]]],
  ]);
}

export function allCommands(program: Command): string {
  const topics = Object.entries(TOPICS).map(([topic, names]): [string, [string, string][]] => {
    const rows = names.split(" ").map((name): [string, string] => {
      const command = program.commands.find((each) => each.name() === name);
      return [name, command?.summary() || command?.description() || ""];
    });
    return [topic, rows];
  });
  return page(program, [...topics, ["More", [ONE_COMMAND]]]);
}
