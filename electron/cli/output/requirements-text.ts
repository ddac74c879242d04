import { agentName } from "../../../shared/agent-names.ts";
import { partTitle } from "../../../shared/part-names.ts";
import type {
  PartQuestion,
  RequiredPlugin,
  Requirements,
  Unresolved,
} from "../../../shared/requirements.ts";
import { type GlobalOptions, suggestion } from "../invocation.ts";
import { advice } from "./hints.ts";
import { columns, indented, section } from "./layout.ts";
import { boundaryLines, findingLines } from "./review-text.ts";
import { selectionLines } from "./selection-text.ts";
import { type Line, styled } from "./terminal.ts";

export function nameOf({ identity, id }: RequiredPlugin): string {
  return identity ?? id;
}

function packageLines({ id, hash, approved }: PartQuestion): Line[] {
  return [
    [
      styled("bold", id),
      approved ? styled("green", "  approved") : styled("yellow", "  not approved"),
    ],
    ...indented([
      "All of its files. Nothing else of it is used until these bytes are approved.",
      [styled("dim", "digest "), hash],
    ]),
  ];
}

export function questionLines(question: PartQuestion): Line[] {
  const { boundary, mappings, obstacle } = question;
  if (boundary === undefined) {
    return packageLines(question);
  }
  const rows = mappings.map(({ agent, description }) => [`In ${agentName(agent)}:`, description]);
  const warnings = obstacle === undefined ? [] : [styled("yellow", obstacle)];
  return [
    ...boundaryLines([boundary]),
    ...indented([...columns(rows), ...warnings, ...findingLines(boundary.risks ?? [])]),
  ];
}

function instructionLines(plugin: RequiredPlugin, options: GlobalOptions): Line[] {
  return plugin.instructions.map(({ id, approved }) => [
    styled("bold", partTitle(id)),
    approved
      ? styled("green", "  enabled")
      : `  has its own enable: ${suggestion(options, "instructions", "enable", plugin.id, id)}`,
  ]);
}

function unresolvedLine({ extension, requires, optional, problem }: Unresolved): Line {
  return `${extension} ${optional ? "can use" : "requires"} ${requires}, which is ${problem}.`;
}

/** Each plugin, with whatever `linesOf` has to say between its selection and its instruction packs. */
export function requirementsLines(
  { plugins, unresolved }: Requirements,
  options: GlobalOptions,
  linesOf: (plugin: RequiredPlugin) => Line[] = () => [],
): Line[] {
  return [
    ...plugins.flatMap((plugin) =>
      section(nameOf(plugin), [
        ...(plugin.error ? [styled("red", plugin.error.message), advice(plugin.error.hint)] : []),
        ...selectionLines(plugin.standing),
        ...linesOf(plugin),
        ...instructionLines(plugin, options),
      ]),
    ),
    ...section("Not found", unresolved.map(unresolvedLine)),
  ];
}

export function partLines(plugin: RequiredPlugin, options: GlobalOptions): Line[] {
  const { review, questions } = plugin;
  if (review === undefined) {
    return [];
  }
  const isRisk = new Set(review.boundaries.flatMap(({ risks = [] }) => risks));
  return [
    ...questions.flatMap(questionLines),
    ...findingLines(review.findings.filter((finding) => !isRisk.has(finding))),
    `Files and changes: ${suggestion(options, "review", `${plugin.kind}:${plugin.id}`)}`,
  ];
}
