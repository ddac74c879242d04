import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { Contribution } from "../../../../shared/extension.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import type { ItemForms } from "./forms.ts";
import { withConfinedHooks } from "./lone-skill-hooks.ts";
import type { Peers } from "./peers.ts";
import { skillFolder } from "./skills.ts";

/** A skill that is an extension of its own. Its id is its folder and its name. */
export function loneSkillForms(
  sealed: Approved<Sealed>,
  approved: Contribution[],
  agent: AgentId,
  { isShared, isOverheard }: Peers,
): ItemForms {
  const forms: ItemForms = { skills: [], commands: [], agents: [], omissions: [] };
  const { id: name } = sealed;
  const { readsAnySkill, skillName } = ADAPTERS[agent];
  for (const skill of approved.filter((each) => each.kind === "skill")) {
    // An agent that finds both copies takes them for one skill only if they give one name.
    const repair = !readsAnySkill || isShared || (isOverheard && skill.name !== name);
    const folder = skillFolder(sealed, name, skill, { repair });
    const { snapshot, omissions } = withConfinedHooks(sealed, folder);
    forms.skills.push({ name, snapshot });
    forms.omissions.push(...omissions);
    if (skillName?.test(name) === false) {
      forms.omissions.push({
        part: `The skill ${name}`,
        reason: `${agentName(agent)} loads only skills whose names are in ASCII.`,
        hint: "Import it again with --as and such a name.",
      });
    }
  }
  return forms;
}
