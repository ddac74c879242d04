import type { MarkdownFile } from "./frontmatter.ts";

/** The longest that Copilot CLI takes. */
export const MAX_DESCRIPTION = 1024;

/** Fields that an agent refuses unless they are text. */
export const TEXT_FIELDS = ["name", "description", "argument-hint"];

const FENCED = /^---[ \t]*\r?\n.*?\n---[ \t]*(?:\r?\n|$)/s;
const NOT_TEXT = /^(?:[-+.\d][\d_.e+-]*|true|false|null|~)$/i;

/**
 * Whether every agent can parse this text of a SKILL.md. Copilot CLI, the strictest, skips one whose
 * YAML is broken, or has a number or a list where it wants text.
 */
export function isPortable(text: string, markdown: MarkdownFile): boolean {
  const { fields, faults } = markdown;
  const [name, description, hint] = TEXT_FIELDS.map(
    (key) => fields.find((field) => field.key === key)?.value,
  );
  const isText = (value: unknown): value is string =>
    typeof value === "string" && value.trim() !== "" && !NOT_TEXT.test(value);
  return (
    FENCED.test(text) &&
    faults.length === 0 &&
    isText(name) &&
    isText(description) &&
    description.length <= MAX_DESCRIPTION &&
    typeof (hint ?? "") === "string"
  );
}
