import type { AgentId } from "../../../../shared/delivery.ts";
import type {
  AgentContribution,
  CommandContribution,
  Contribution,
} from "../../../../shared/extension.ts";
import { openBuiltIn } from "../../catalogue/catalogue.ts";
import { BUILT_IN } from "../../catalogue/table.ts";
import { slugId } from "../../formats/id.ts";
import { capturePackage } from "../../formats/package.ts";
import { instructionsOf } from "../../gateway/prompts.ts";
import { CLAUDE_TOOLS } from "../../hooks/tool-names.ts";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import { textOf } from "../../snapshot/text.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { inert, markdownWith, tomlWith } from "./inert.ts";
import { resolvePlaceholders } from "./placeholders.ts";
import { programOmissions } from "./programs.ts";
import { generatedSkill, skillFolder } from "./skills.ts";

export interface SkillForm {
  name: string;
  snapshot: Snapshot;
}

/** What an extension becomes for one agent. */
export interface Forms {
  skills: SkillForm[];
  commands: { name: string; text: string }[];
  agents: { name: string; extension: ".md" | ".toml"; text: string }[];
  instructions?: string;
  omissions: { part: string; reason: string }[];
}

type Prompt = CommandContribution | AgentContribution;

/** Adds a command or an agent in one agent's own form. */
type Dialect = (forms: Forms, sealed: Approved<Sealed>, name: string, prompt: Prompt) => void;

function labelOf({ kind, name }: Contribution): string {
  return `The ${kind} ${name}`;
}

function omitToolList(forms: Forms, { name }: AgentContribution, reason: string): void {
  forms.omissions.push({ part: `The tool list of the agent ${name}`, reason });
}

/** A file that was written for Claude Code stays as it is: its active content has been approved. */
const claudeDialect: Dialect = (forms, sealed, name, prompt) => {
  const file = sealed.content.snapshot.files.get(prompt.file ?? "");
  const own = file && resolvePlaceholders(sealed, textOf(file.bytes) ?? "", prompt.placeholders);
  const description = prompt.description || prompt.name;
  if (prompt.kind === "command") {
    forms.commands.push({ name, text: own ?? markdownWith({ description }, prompt.prompt) });
    return;
  }
  const tools = [...new Set(prompt.tools.map((tool) => CLAUDE_TOOLS[tool]))].join(", ");
  if (own === undefined && tools === "") {
    omitToolList(forms, prompt, "Claude Code may take an empty list to mean every tool.");
  }
  const text = own ?? markdownWith({ name, tools, description }, prompt.instructions);
  forms.agents.push({ name, extension: ".md", text });
};

/** Codex has no commands, and takes skills in their place. */
const codexDialect: Dialect = (forms, sealed, name, prompt) => {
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
  const limit =
    prompt.tools.length > 0 ? `\n\nUse only these tools: ${prompt.tools.join(", ")}.` : "";
  if (limit !== "") {
    omitToolList(
      forms,
      prompt,
      "Codex cannot enforce it, so it is only stated in the instructions.",
    );
  }
  const text = tomlWith({ name, description, developer_instructions: body + limit });
  forms.agents.push({ name, extension: ".toml", text });
};

const gatewayDialect: Dialect = (forms, _sealed, _name, prompt) => {
  const unenforced = prompt.kind === "agent" ? ", and cannot enforce its tool list" : "";
  const reason = `This agent gets it only as a prompt of the gateway${unenforced}.`;
  forms.omissions.push({ part: labelOf(prompt), reason });
};

const DIALECTS: Partial<Record<AgentId, Dialect>> = { claude: claudeDialect, codex: codexDialect };

function withheld(sealed: Approved<Sealed>, approved: Contribution[]): Forms["omissions"] {
  const delivered = new Set(approved);
  const reason = `Its active content is not approved: plugseal approve ${sealed.kind}:${sealed.id} active-content`;
  return sealed.content.extension.contributions
    .filter((contribution) => !delivered.has(contribution))
    .map((contribution) => ({ part: labelOf(contribution), reason }));
}

/** A plugin's items carry its id, because agents keep all of them in one folder. */
export function agentForms(sealed: Approved<Sealed>, agent: AgentId): Forms {
  const approved = approvedContributions(sealed);
  const forms: Forms = {
    skills: [],
    commands: [],
    agents: [],
    omissions: withheld(sealed, approved),
  };
  const dialect = DIALECTS[agent];
  const nameOf = ({ name }: Contribution): string =>
    sealed.kind === "skill" ? sealed.id : slugId(`${sealed.id}-${name}`);

  for (const skill of approved.filter((each) => each.kind === "skill")) {
    forms.skills.push({ name: nameOf(skill), snapshot: skillFolder(sealed, nameOf(skill), skill) });
  }
  for (const each of approved) {
    if (each.kind === "command" || each.kind === "agent") {
      (dialect ?? gatewayDialect)(forms, sealed, nameOf(each), each);
    } else if (each.kind === "hook" && dialect === undefined) {
      forms.omissions.push({
        part: labelOf(each),
        reason: "Hooks run only in Claude Code and Codex.",
      });
    } else if (each.kind === "program-hook" || each.kind === "program-command") {
      forms.omissions.push(...programOmissions(each, agent));
    }
  }
  const instructions = dialect && instructionsOf(sealed);
  return { ...forms, instructions: instructions && inert(instructions) };
}

export function builtInForms(): Promise<SkillForm[]> {
  return Promise.all(
    [...BUILT_IN.keys()].map(async (name) => {
      const { snapshot } = await capturePackage(openBuiltIn(name).tree);
      return { name, snapshot };
    }),
  );
}
