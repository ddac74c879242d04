/** What the gateway is called in an agent's configuration. */
export const GATEWAY = "plugseal";
export const GATEWAY_PREFIX = `mcp__${GATEWAY}__`;

/** Claude Code's name for each built-in tool. */
export const CLAUDE_TOOLS: Record<string, string> = {
  read: "Read",
  ls: "Glob",
  find: "Glob",
  grep: "Grep",
  write: "Write",
  edit: "Edit",
  bash: "Bash",
};

const SEPARATOR = "__";
const MAX_PARTS = 8;

/** An alias of a built-in tool is also known by the tool's own name, and by Claude Code's. */
export function builtInNames(target: string | undefined): string[] {
  return Object.entries(CLAUDE_TOOLS).find(([name]) => name === target) ?? [];
}

/** `mcp__notes__add` is also `notes__add` and `add`. */
export function endingsOf(tool: string): string[] {
  const parts = tool.split(SEPARATOR);
  const shorter = parts.slice(-MAX_PARTS).map((_, index, last) => last.slice(index));
  return [tool, ...shorter.map((ending) => ending.join(SEPARATOR))];
}

/** Case-sensitive. The one `*` stands for any text. */
export function fitsPattern(pattern: string, name: string): boolean {
  const [head = "", tail] = pattern.split("*");
  if (tail === undefined) {
    return name === pattern;
  }
  return name.length >= head.length + tail.length && name.startsWith(head) && name.endsWith(tail);
}

/** Claude Code's name for a server of a plugin, as it is in the names of its tools. */
export function inPlugin(plugin: string, server: string): string {
  return `plugin_${plugin}_${server}`;
}

/** How agents spell `<server>__<tool>`. Claude Code keeps a hyphen, and Codex does not. */
export function mcpSpellings(name: string): string[] {
  return [...new Set([/[^\w-]/g, /\W/g].map((odd) => `mcp__${name.replace(odd, "_")}`))];
}
