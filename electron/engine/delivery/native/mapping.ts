import { agentName } from "../../../../shared/agent-names.ts";
import { AGENT_IDS, type AgentId, type Mapping } from "../../../../shared/delivery.ts";
import type { AgentContribution, Contribution, Extension } from "../../../../shared/extension.ts";
import type { ToolHook } from "../../../../shared/local-tool.ts";
import type { PackageLayout } from "../../agents/adapter.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { slugId } from "../../formats/id.ts";
import { boundaryOf } from "../../trust/awaited.ts";
import { hookSupport } from "../hook-support.ts";

type Becoming = Omit<Mapping, "agent">;

const PLAIN_NAME = /^[a-z0-9_-]([a-z0-9._-]*[a-z0-9_-])?$/;

/** Within a package a member keeps its name, by which the others refer to it. */
export function packagedName({ name }: Contribution): string {
  return PLAIN_NAME.test(name) ? name : slugId(name);
}

function skillBecomes(skill: Contribution, layout?: PackageLayout): Becoming {
  if (layout === undefined) {
    return { outcome: "separate", description: "A skill in .agents/skills." };
  }
  const copy = layout.loose ? `, and a skill in ${layout.loose.skills}` : "";
  const description = `skills/${packagedName(skill)}/ in its package${copy}.`;
  return { outcome: "packaged", description };
}

function agentBecomes(
  profile: AgentContribution,
  agent: AgentId,
  layout?: PackageLayout,
): Becoming {
  const isMeant = profile.targets?.includes(agent) ?? true;
  if (isMeant && layout !== undefined) {
    return layout.loose === undefined
      ? { outcome: "packaged", description: `agents/${packagedName(profile)}.md in its package.` }
      : {
          outcome: "separate",
          description: `An agent in ${layout.loose.agents}, outside the package.`,
        };
  }
  const why = isMeant
    ? `${agentName(agent)} gets it only as a prompt of the gateway.`
    : `It is not meant for ${agentName(agent)}.`;
  if (profile.fallbackSkill !== undefined) {
    const description = `${why} The skill ${profile.fallbackSkill} stands in for it.`;
    return { outcome: "fallback", description };
  }
  return { outcome: isMeant ? "gateway" : "omitted", description: why };
}

function instructionsBecome(layout?: PackageLayout): Becoming {
  return layout === undefined
    ? { outcome: "gateway", description: "Instructions of the gateway." }
    : { outcome: "separate", description: `${layout.instructions}, outside the package.` };
}

function hookBecomes(hook: ToolHook, agent: AgentId): Becoming {
  const { level, events, note = "" } = hookSupport(hook, agent);
  if (level === "unsupported") {
    return { outcome: "omitted", description: note };
  }
  const description = `A hook on ${events.join(" and ")}, through Plugseal's dispatcher. ${note}`;
  return { outcome: "separate", description: description.trim() };
}

export function becomes(contribution: Contribution, agent: AgentId): Becoming {
  const layout = ADAPTERS[agent].packages;
  switch (contribution.kind) {
    case "skill":
      return skillBecomes(contribution, layout);
    case "agent":
      return agentBecomes(contribution, agent, layout);
    case "instructions":
      return instructionsBecome(layout);
    case "tool-hook":
      return hookBecomes(contribution, agent);
    default:
      return { outcome: "gateway", description: "A tool of the gateway." };
  }
}

/** What the member, tool or hook behind a boundary becomes in each agent that takes packages. */
export function mappingOf({ contributions }: Extension, boundary: string): Mapping[] {
  const contribution = contributions.find((each) => boundaryOf(each) === boundary);
  const agents = AGENT_IDS.filter((agent) => ADAPTERS[agent].packages !== undefined);
  return contribution === undefined
    ? []
    : agents.map((agent) => ({ agent, ...becomes(contribution, agent) }));
}
