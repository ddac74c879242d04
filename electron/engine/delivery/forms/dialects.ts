import { stringify } from "smol-toml";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { Contribution } from "../../../../shared/extension.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { type Frontmatter, inert, markdownWith } from "./inert.ts";

/** A command or a subagent. Its frontmatter is left behind, and with it whatever that grants. */
export interface Prompt {
  name: string;
  description: string;
  body: string;
}

export interface PromptFile {
  name: string;
  extension: string;
  text: string;
}

/** How an agent spells a plugin's commands and subagents. */
export interface Dialect {
  /** Absent where it takes skills in their place. */
  command?(prompt: Prompt): PromptFile;
  /** Whether folders make a command's name `kit:git:commit`. */
  nestsCommands?: boolean;
  agent(prompt: Prompt): PromptFile;
}

const NOUNS: Partial<Record<Contribution["kind"], string>> = {
  instructions: "instruction pack",
  mcp: "server",
  "local-tool": "tool",
  "tool-hook": "hook",
  "program-hook": "hook",
  "program-command": "command",
};

export function labelOf({ kind, name }: Contribution): string {
  return kind === "hook" ? partTitle(`hook:${name}`) : `The ${NOUNS[kind] ?? kind} ${name}`;
}

function tomlFile(name: string, fields: Record<string, string>): PromptFile {
  return { name, extension: ".toml", text: `${stringify(fields).trim()}\n` };
}

function markdownAgent(extension: string, fields: Frontmatter = {}): Dialect["agent"] {
  return ({ name, description, body }) => ({
    name,
    extension,
    text: markdownWith({ name, description, ...fields }, body),
  });
}

/** Gemini CLI runs `!{…}` and attaches `@{…}`, also where the arguments complete them. */
function geminiCommand({ name, description, body }: Prompt): PromptFile {
  const prompt = body.replaceAll("$ARGUMENTS", "{{args}}").replace(/([!@])(?=\{)/g, "$1 ");
  return tomlFile(name, { description, prompt });
}

/** OpenCode attaches a file at any `@` that follows no letter or backtick, even after a backslash. */
function openCodeCommand({ name, description, body }: Prompt): PromptFile {
  const template = inert(body).replace(/\\@|(?<![\w`])@(?=\S)/g, "@ ");
  return { name, extension: ".md", text: markdownWith({ description }, template) };
}

function tomlAgent({ name, description, body }: Prompt): PromptFile {
  return tomlFile(name, { name, description, developer_instructions: body });
}

const COMMANDS = { toml: geminiCommand, markdown: openCodeCommand };

/** Undefined for an agent that loads plugins whole. */
export function dialectOf(id: AgentId): Dialect | undefined {
  const { agent, command, nestsCommands } = ADAPTERS[id].prompts ?? {};
  return (
    agent && {
      agent: agent === "toml" ? tomlAgent : markdownAgent(agent.extension, agent.fields),
      command: command && COMMANDS[command],
      nestsCommands,
    }
  );
}
