import type { DefinedError } from "ajv";
import type { AgentContribution, BuiltInTool, Omission } from "../../../../shared/extension.ts";
import { refuseProblems } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { type Fault, toProblems } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import { manifestTooLarge } from "../../base/snapshot/limits.ts";
import type { SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { readMarkdown } from "../frontmatter.ts";
import { DALO_AGENT_PROFILE } from "../profiles.ts";
import { shapeFault } from "../toml-shape.ts";
import type { AgentCapability, AgentFrontmatter } from "./agent-schema.ts";
import validate from "./agent-schema.ts?validator";

const TOOLS: Partial<Record<AgentCapability, BuiltInTool[]>> = {
  "read-files": ["read"],
  "write-files": ["write", "edit"],
  "search-files": ["ls", "find", "grep"],
  "run-shell": ["bash"],
};

const NOT_DELIVERED = {
  skills: "Skills are not preloaded into a delivered agent.",
  model: "A delivered agent uses the model of the coding agent that starts it.",
  filesystem: "Plugseal cannot enforce it, so the agent is not limited by it.",
  network: "Plugseal cannot enforce it, so the agent is not limited by it.",
  providers: "Settings for one provider are never applied.",
};

function shapeFaults(value: JsonObject): Fault[] {
  validate(value);
  return ((validate.errors ?? []) as DefinedError[]).map((error) => {
    const fault = shapeFault(value, error);
    const fix = error.keyword === "type" ? `Write it as a YAML ${error.params.type}.` : fault.fix;
    return { ...fault, fix };
  });
}

function* ruleFaults(agent: AgentFrontmatter, folderName: string, body: string): Iterable<Fault> {
  if (agent.name !== folderName) {
    const message = `The name differs from that of its folder, ${quoteName(folderName)}.`;
    yield { path: ["name"], message, fix: "Give the two the same name." };
  }
  if (agent.description.trim() === "") {
    const fix = "Say what the agent is for.";
    yield { path: ["description"], message: "The description is blank.", fix };
  }
  if (body.trim() === "") {
    yield { path: [], message: "The agent has no prompt.", fix: "Write it below the frontmatter." };
  }
}

function omissionsOf(agent: AgentFrontmatter, file: string): Omission[] {
  const settings = Object.entries(NOT_DELIVERED).filter(([key]) => key in agent);
  const unmatched = (agent.tools?.allow ?? []).filter((capability) => !(capability in TOOLS));
  return [
    ...settings,
    ...unmatched.map((capability) => [
      capability,
      "No portable tool stands for it, so it is left off the tool list.",
    ]),
  ].map(([what, reason = ""]) => ({ part: `${what} of the agent ${agent.name}`, file, reason }));
}

/** The file is in no coding agent's own form, so the contribution names none and its text is inert. */
export function readAgent(
  file: SnapshotFile,
  folderName: string,
): { contribution: AgentContribution; omissions: Omission[] } {
  if (file.bytes.length > DALO_AGENT_PROFILE.manifestBytes) {
    throw manifestTooLarge(DALO_AGENT_PROFILE, file.path);
  }
  const { fields, body, faults } = readMarkdown(file.path, requireText(file));
  const value = Object.fromEntries(fields.map((field) => [field.key, field.value]));
  const agent = value as AgentFrontmatter;
  const shape = shapeFaults(value);
  const broken = shape.length > 0 ? shape : [...ruleFaults(agent, folderName, body)];
  const lineOf = ([key]: JsonPath): number => fields.find((each) => each.key === key)?.line ?? 1;
  const problems = [...faults, ...toProblems({ file: file.path, lineOf }, broken)];
  if (problems.length > 0) {
    throw refuseProblems("invalid-package", problems);
  }
  const tools = agent.tools?.allow?.flatMap((capability) => TOOLS[capability] ?? []);
  const contribution: AgentContribution = {
    kind: "agent",
    name: agent.name,
    description: agent.description.trim(),
    instructions: body.trim(),
    tools: tools && [...new Set(tools)],
    targets: agent.targets,
  };
  return { contribution, omissions: omissionsOf(agent, file.path) };
}
