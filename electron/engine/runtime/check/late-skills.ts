import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { Verdict } from "../hooks/verdict.ts";
import type { CheckCall } from "./check.ts";

/** The folders of skills that are delivered to this agent where it works. */
export function skillsOf({ agent, project }: CheckCall): string[] {
  return readDeliveries(project)
    .copies.filter(({ kind, agents }) => kind === "skill" && agents.includes(agent))
    .map(({ path }) => path);
}

/** Brings to the model the skills that were delivered after the agent had made its list. */
export function lateSkills(call: CheckCall, before: string[]): Verdict {
  const had = new Set(before);
  const late = skillsOf(call).filter((path) => !had.has(path));
  if (late.length === 0) {
    return {};
  }
  if (ADAPTERS[call.agent].checks.rereadsSkills === "on request") {
    return { reloadSkills: true };
  }
  const heading =
    "These folders hold skills that the user approved, and that came too late for your list. Each skill is a SKILL.md: read it when its name fits the task.";
  return { context: [heading, ...late.map((path) => `- ${revealOnOneLine(path)}`)].join("\n") };
}
