import { type Extension, type Permission, SEVERITY_ORDER } from "../../../../shared/extension.ts";
import { type Problem, refuseProblems } from "../../../../shared/failure.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { describePermission, permissionsForTool } from "../codeagent/permissions.ts";
import {
  faultsAsWarnings,
  findField,
  listItems,
  type MarkdownFile,
  readMarkdown,
} from "../frontmatter.ts";
import type { Field } from "../frontmatter-yaml.ts";
import { slugId } from "../id.ts";
import { isPortable } from "../portable-skill.ts";
import type { ReadContext, Reader, Reading } from "../reader.ts";
import { firstFileReference, firstParagraph } from "./body.ts";
import { strictProblems } from "./strict.ts";

export const readSkill: Reader = (snapshot: Snapshot, context: ReadContext): Reading => {
  const file = context.manifestPath;
  const text = manifestText(snapshot, file);
  const markdown = readMarkdown(file, text);
  const { fields, body, faults } = markdown;
  if (context.strict) {
    const problems = [...faults, ...strictProblems(file, fields)];
    if (problems.length > 0) {
      problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
      throw refuseProblems("invalid-package", problems);
    }
  }

  const nameField = findField(fields, "name");
  const descriptionField = findField(fields, "description");
  const givenName = textValue(nameField);
  // `description: [Beta]` is a list to YAML, but its author meant the text.
  const givenDescription = descriptionField?.text.trim() || undefined;
  const name = givenName ?? context.folderName;
  const description = givenDescription ?? firstParagraph(body);

  const derived: Extension["derived"] = [];
  if (givenName === undefined) {
    derived.push("name");
  }
  if (givenDescription === undefined) {
    derived.push("description");
  }
  const placed = [nameField, descriptionField].filter((field) => field !== undefined);
  const tools = listField(fields, "tools");
  const repair = isPortable(text, markdown) ? {} : { needsRepair: true };

  return {
    kind: "skill",
    id: slugId(name),
    format: "skill",
    name,
    description,
    derived,
    version: textValue(findField(fields, "version")),
    manifestPath: file,
    metadata: fields
      .filter((field) => !placed.includes(field))
      .map(({ key, text }) => ({ key, value: text.trim() })),
    signature: { status: "unsigned" },
    permissions: declaredPermissions(listField(fields, "permissions"), tools),
    contributions: [
      { kind: "skill", name, description, file, instructions: body.trim(), tools, ...repair },
    ],
    boundaries: [],
    omissions: [],
    warnings: [
      ...faultsAsWarnings(faults),
      ...placed.flatMap((field) => misreadWarnings(file, field)),
      ...(context.mode === "file" ? missingFileWarnings(file, markdown) : []),
    ],
  };
};

function manifestText(snapshot: Snapshot, file: string): string {
  const manifest = snapshot.files.get(file);
  if (manifest === undefined) {
    throw new Error(`The snapshot has no ${file}.`);
  }
  const text = requireText(manifest);
  if (text.trim() === "") {
    const fix = "Write the skill's instructions in it.";
    throw refuseProblems("invalid-package", [{ file, message: "The file is empty.", fix }]);
  }
  return text;
}

function textValue(field: Field | undefined): string | undefined {
  const text = typeof field?.value === "string" ? field.value.replace(/\s+/g, " ").trim() : "";
  return text === "" ? undefined : text;
}

function listField(fields: Field[], key: string): string[] {
  return [...new Set(listItems(findField(fields, key)?.value ?? []))];
}

/** Names that Plugseal does not know declare nothing. They stay visible as metadata. */
function declaredPermissions(ids: string[], tools: string[]): Permission[] {
  const toolNames = tools.map((tool) => tool.replace(/\(.*/s, "").toLowerCase());
  const needed = toolNames.flatMap((tool) => permissionsForTool(tool) ?? []);
  return [...new Set([...ids.map((id) => id.toLowerCase()), ...needed])]
    .flatMap((id) => describePermission(id) ?? [])
    .sort((a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
}

/** Valid YAML that an agent will not read as its author meant it. */
function misreadWarnings(file: string, { key, line, value, comment }: Field): Problem[] {
  const place = { file, field: key, line };
  const warnings: Problem[] = [];
  if (key !== key.toLowerCase()) {
    const message = "Agents may ignore a key that has capital letters.";
    warnings.push({ ...place, message, fix: `Spell it ${key.toLowerCase()}.` });
  }
  if (typeof value !== "string") {
    const message = "The value is a list or a map, where text is expected.";
    warnings.push({ ...place, message, fix: "Give one value, in quotes." });
  }
  if (comment !== undefined && /^\S/.test(comment)) {
    const message = "The value ends at its #, which starts a YAML comment.";
    warnings.push({ ...place, message, fix: "Put the value in quotes to keep the rest." });
  }
  return warnings;
}

function missingFileWarnings(file: string, { body, bodyLine }: MarkdownFile): Problem[] {
  const index = firstFileReference(body);
  if (index === -1) {
    return [];
  }
  const message = "The skill refers to other files, and Import file takes this one alone.";
  return [{ file, line: bodyLine + index, message, fix: "Use Import folder to include them." }];
}
