import type { Command } from "commander";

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
  Configure: "config credentials login logout permissions",
  Teams: "lock attest reviewers publishers",
  Authors: "new validate build dev publish keygen sign",
  Plugins: "plugin select unselect decline undecline instructions",
};

const FIRST_STEPS = `  plugseal browse                       See what ships with Plugseal
  plugseal scan anthropics/skills       See what a repository holds
  plugseal install bundled:code-review  Read its review, then say yes or no
  plugseal link claude                  Deliver what is enabled to an agent
  plugseal verify                       Fail if any approved byte changed`;

function twoColumns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

/** The program's own help. It names the commands, and leaves describing them to their help. */
export function overview(program: Command): string {
  const topics = Object.entries(TOPICS).map(([topic, names]): [string, string] => [
    topic,
    names.replaceAll(" ", ", "),
  ]);
  return `Usage: plugseal [command] [options]

${program.description()}
With no command, it opens the app.

Examples:
${FIRST_STEPS}

Commands (plugseal help <command> explains one):
${twoColumns(topics)}

Options:
${twoColumns(program.options.map(({ flags, description }) => [flags, description]))}
`;
}
