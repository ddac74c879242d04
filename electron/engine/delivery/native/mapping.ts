import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId, Mapping } from "../../../../shared/delivery.ts";
import type { AgentContribution, Contribution, Extension } from "../../../../shared/extension.ts";
import type { ToolHook } from "../../../../shared/local-tool.ts";
import { slugId } from "../../formats/id.ts";
import { boundaryOf } from "../../trust/awaited.ts";
import { hookSupport } from "../hook-support.ts";

/** The agents that have a package format which Plugseal writes. */
const PACKAGE_AGENTS = ["claude", "codex"] as const;

export type PackageAgent = (typeof PACKAGE_AGENTS)[number];

type Becoming = Omit<Mapping, "agent">;

const PLAIN_NAME = /^[a-z0-9_-]([a-z0-9._-]*[a-z0-9_-])?$/;

export function takesPackages(agent: AgentId): agent is PackageAgent {
  return PACKAGE_AGENTS.some((each) => each === agent);
}

/** Within a package a member keeps its name, by which the others refer to it. */
export function packagedName({ name }: Contribution): string {
  return PLAIN_NAME.test(name) ? name : slugId(name);
}

export function isMeantFor({ targets }: AgentContribution, agent: AgentId): boolean {
  return targets === undefined || targets.includes(agent);
}

function skillBecomes(skill: Contribution, agent: AgentId): Becoming {
  if (!takesPackages(agent)) {
    return { outcome: "separate", description: "A skill in .agents/skills." };
  }
  const copy = agent === "codex" ? ", and a skill in .agents/skills" : "";
  const description = `skills/${packagedName(skill)}/ in its package${copy}.`;
  return { outcome: "packaged", description };
}

function agentBecomes(profile: AgentContribution, agent: AgentId): Becoming {
  const isMeant = isMeantFor(profile, agent);
  if (isMeant && agent === "claude") {
    const description = `agents/${packagedName(profile)}.md in its package.`;
    return { outcome: "packaged", description };
  }
  if (isMeant && agent === "codex") {
    return { outcome: "separate", description: "An agent in .codex/agents, outside the package." };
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

function instructionsBecome(agent: AgentId): Becoming {
  if (!takesPackages(agent)) {
    return { outcome: "gateway", description: "Instructions of the gateway." };
  }
  const form = agent === "claude" ? "A rule in .claude/rules" : "Selection instructions";
  return { outcome: "separate", description: `${form}, outside the package.` };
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
  switch (contribution.kind) {
    case "skill":
      return skillBecomes(contribution, agent);
    case "agent":
      return agentBecomes(contribution, agent);
    case "instructions":
      return instructionsBecome(agent);
    case "tool-hook":
      return hookBecomes(contribution, agent);
    default:
      return { outcome: "gateway", description: "A tool of the gateway." };
  }
}

/**
 * What the member, tool or hook behind a boundary becomes in Claude Code and in Codex. Empty for
 * any other boundary.
 */
export function mappingOf({ contributions }: Extension, boundary: string): Mapping[] {
  const contribution = contributions.find((each) => boundaryOf(each) === boundary);
  return contribution === undefined
    ? []
    : PACKAGE_AGENTS.map((agent) => ({ agent, ...becomes(contribution, agent) }));
}
