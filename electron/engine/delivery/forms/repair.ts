import type { OmittedPart } from "../../../../shared/delivery.ts";
import type { SkillContribution } from "../../../../shared/extension.ts";
import { readMarkdown } from "../../formats/frontmatter.ts";
import type { Field } from "../../formats/frontmatter-yaml.ts";
import { MAX_DESCRIPTION, TEXT_FIELDS } from "../../formats/portable-skill.ts";
import { scalar } from "./inert.ts";

/** What makes an agent execute or grant. */
const ACTIVE = /^(?:allowed.?tools|hooks|mcp.?servers|permission.?mode)$/i;

/** JSON is YAML. The escapes keep what an agent matches in the raw text from appearing there. */
function flow(value: unknown): string {
  return JSON.stringify(value).replace(
    /[!@\u007f-\u009f\u2028\u2029\ufeff]|-(?=-)/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function lineOf({ key, value, text }: Field): string {
  const name = /^[a-z][\w-]*$/i.test(key) ? key : flow(key);
  if (TEXT_FIELDS.includes(key)) {
    return `${name}: ${flow(text.trim())}`;
  }
  // Every scalar was read as text, and a switch has to stay one.
  return `${name}: ${flow(value).replace(/(^|[^\\]":)"(true|false)"(?=$|[,}])/g, "$1$2")}`;
}

/**
 * A SKILL.md that every agent can parse, under this name. The body stays as it is. Settings that
 * execute or grant stay only if they were valid YAML, so that repairing never switches one on.
 */
export function repairedSkill(
  saved: string,
  name: string,
  skill: SkillContribution,
): { text: string; omissions: OmittedPart[] } {
  const { fields, body, faults } = readMarkdown(skill.file ?? "", saved);
  const others = fields.filter(({ key }) => !/^(?:name|description)$/i.test(key));
  const last = [...new Map(others.map((field) => [field.key, field])).values()];
  const dropped = last.filter(({ key }) => faults.length > 0 && ACTIVE.test(key));
  const lines = [
    `name: ${scalar(name)}`,
    `description: ${scalar(skill.description || name, MAX_DESCRIPTION)}`,
    ...last.filter((field) => !dropped.includes(field)).map(lineOf),
  ];
  return {
    text: ["---", ...lines, "---", body].join("\n"),
    omissions: dropped.map(({ key }) => ({
      part: `The setting ${key} of the skill ${skill.name}`,
      reason: "The frontmatter is not valid YAML, and repairing it must not switch this on.",
      hint: "Ask its author to correct the frontmatter.",
    })),
  };
}
