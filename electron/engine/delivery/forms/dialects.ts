import { stringify } from "smol-toml";
import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId } from "../../../../shared/delivery.ts";
import type {
  AgentContribution,
  CommandContribution,
  Contribution,
} from "../../../../shared/extension.ts";
import { CLAUDE_TOOLS } from "../../agents/tool-names.ts";
import { textOf } from "../../base/snapshot/text.ts";
import { slugId } from "../../formats/id.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { statedLimit } from "../untrusted.ts";
import type { Forms } from "./forms.ts";
import { type Frontmatter, markdownWith } from "./inert.ts";
import { resolvePlaceholders } from "./placeholders.ts";
import { generatedSkill } from "./skills.ts";

type Prompt = CommandContribution | AgentContribution;

/** Adds a command or a subagent in the agent's own form. */
type Dialect = (
  forms: Forms,
  sealed: Approved<Sealed>,
  name: string,
  prompt: Prompt,
  agent: AgentId,
) => void;

const NOUNS: Partial<Record<Contribution["kind"], string>> = {
  instructions: "instruction pack",
  mcp: "server",
  "local-tool": "tool",
  "tool-hook": "hook",
  "program-hook": "hook",
  "program-command": "command",
};

export function labelOf({ kind, name }: Contribution): string {
  return `The ${NOUNS[kind] ?? kind} ${name}`;
}

/** Claude Code gives every tool to an agent with no list, or a blank one, and none for `[]`. */
function claudeTools({ tools }: AgentContribution): Frontmatter {
  if (tools === undefined) {
    return {};
  }
  const names = [...new Set(tools.map((tool) => CLAUDE_TOOLS[tool]))].join(", ");
  return { tools: names || [] };
}

/** A file that was written for Claude Code stays as it is: its active content has been approved. */
const markdownDialect: Dialect = (forms, sealed, name, prompt) => {
  const file = sealed.content.snapshot.files.get(prompt.file ?? "");
  const own = file && resolvePlaceholders(sealed, textOf(file.bytes) ?? "", prompt.placeholders);
  const description = prompt.description || prompt.name;
  if (prompt.kind === "command") {
    forms.commands.push({ name, text: own ?? markdownWith({ description }, prompt.prompt) });
    return;
  }
  const fields = { name, ...claudeTools(prompt), description };
  const text = own ?? markdownWith(fields, prompt.instructions);
  forms.agents.push({ name, extension: ".md", text });
};

/** It has no commands, and takes skills in their place. */
const tomlDialect: Dialect = (forms, sealed, name, prompt, agent) => {
  const written = prompt.kind === "command" ? prompt.prompt : prompt.instructions;
  const body = resolvePlaceholders(sealed, written, prompt.placeholders);
  const description = prompt.description || prompt.name;
  if (prompt.kind === "command") {
    const free = forms.skills.some((skill) => skill.name === name)
      ? slugId(`command-${name}`)
      : name;
    forms.skills.push({ name: free, snapshot: generatedSkill(free, description, body) });
    return;
  }
  const limit = statedLimit(prompt);
  if (limit !== "") {
    const reason = `${agentName(agent)} cannot enforce it, so it is only stated in the instructions.`;
    forms.omissions.push({ part: `The tool list of the agent ${prompt.name}`, reason });
  }
  const text = `${stringify({ name, description, developer_instructions: body + limit }).trim()}\n`;
  forms.agents.push({ name, extension: ".toml", text });
};

const gatewayDialect: Dialect = (forms, _sealed, _name, prompt) => {
  const unenforced = prompt.kind === "agent" ? ", and cannot enforce its tool list" : "";
  const reason = `This agent gets it only as a prompt of the gateway${unenforced}.`;
  forms.omissions.push({ part: labelOf(prompt), reason });
};

export const DIALECTS = { markdown: markdownDialect, toml: tomlDialect, gateway: gatewayDialect };
