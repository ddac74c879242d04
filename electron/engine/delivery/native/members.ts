import type { AgentId } from "../../../../shared/delivery.ts";
import type { AgentContribution, Contribution } from "../../../../shared/extension.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { type Approved, approvedContributions, type Sealed } from "../../trust/approved.ts";
import { dialectOf, labelOf } from "../forms/dialects.ts";
import type { ItemForms, SkillForm } from "../forms/forms.ts";
import { markdownWith } from "../forms/inert.ts";
import { lossesOf, promptOf } from "../forms/prompts.ts";
import { skillFolder } from "../forms/skills.ts";
import { claudeTools } from "../whole/generated.ts";

export type Naming = (contribution: Contribution) => string;

/** Byte for byte, since their hashes are part of the format. */
export function memberSkills(sealed: Approved<Sealed>, nameOf: Naming): SkillForm[] {
  return approvedContributions(sealed)
    .filter((each) => each.kind === "skill")
    .map((skill) => {
      const name = nameOf(skill);
      return { name, snapshot: skillFolder(sealed, name, skill).snapshot };
    });
}

function packagedAgent(name: string, profile: AgentContribution): string {
  const fields = {
    name,
    ...claudeTools(profile),
    description: profile.description || profile.name,
  };
  return markdownWith(fields, profile.instructions);
}

/** The skills and agents of a composite plugin. */
export function memberForms(
  sealed: Approved<Sealed>,
  approved: Contribution[],
  agent: AgentId,
  nameOf: Naming,
): ItemForms {
  const skills = memberSkills(sealed, nameOf);
  const forms: ItemForms = { skills, commands: [], agents: [], omissions: [] };
  const layout = ADAPTERS[agent].packages;
  const dialect = dialectOf(agent);
  for (const profile of approved.filter((each) => each.kind === "agent")) {
    const name = nameOf(profile);
    if (layout === undefined) {
      const reason =
        "This agent gets it only as a prompt of the gateway, and cannot enforce its tool list.";
      forms.omissions.push({ part: labelOf(profile), reason });
    } else if (dialect === undefined) {
      forms.agents.push({ name, extension: ".md", text: packagedAgent(name, profile) });
    } else {
      forms.agents.push(dialect.agent(promptOf(sealed, name, profile)));
      forms.omissions.push(...lossesOf(profile, agent));
    }
  }
  return forms;
}
