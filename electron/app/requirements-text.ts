import { partTitle } from "../../shared/part-names.ts";
import type { Boundary } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import {
  accessSections,
  failClosedSection,
  failOpenSection,
  grantSection,
  hasWideAccess,
  isUnsandboxed,
  KEY_WARNINGS,
  NOT_SANDBOXED,
  riskSection,
  trustLines,
} from "./approval-text.ts";
import { type DialogText, MAX_NAME_LENGTH, oneLine, section } from "./dialog-text.ts";
import type { ApprovalQuestion, RequirementsQuestion } from "./session/question.ts";

// The window has shown each hash whole. Here they would push the buttons off screen.
const HASH_START = 12;

function linesOf(parts: ApprovalQuestion[], of: (part: ApprovalQuestion) => string[]): string[] {
  return parts.flatMap((part) => of(part).map((line) => `${part.id}: ${line}`));
}

function boundaryLine({ id, hash }: Boundary): string {
  return `${partTitle(id)} (${hash.slice(0, HASH_START)})`;
}

function keyLines({ id, keyChange }: ApprovalQuestion): string[] {
  return keyChange ? [`${oneLine(id, MAX_NAME_LENGTH)}: ${KEY_WARNINGS[keyChange.change]}`] : [];
}

export function requirementsText({ name, workspace, parts }: RequirementsQuestion): DialogText {
  const packages = parts.filter(({ action }) => action === "enable");
  const boundaries = parts.flatMap((part) => part.boundaries);
  // Lists are cut short, so what runs code has one of its own.
  const code = linesOf(parts, (part) =>
    part.boundaries.filter(({ kind }) => kind !== "member").map(boundaryLine),
  );
  const members = linesOf(parts, (part) =>
    part.boundaries.filter(({ kind }) => kind === "member").map(boundaryLine),
  );
  const warnings = [
    ...(boundaries.some(isUnsandboxed) ? [NOT_SANDBOXED] : []),
    ...packages.flatMap(keyLines),
    ...section(
      "To know about:",
      linesOf(packages, (part) => part.concerns),
    ),
    ...riskSection(linesOf(parts, (part) => part.acceptedRisks)),
    ...grantSection(linesOf(parts, (part) => part.mayGrant ?? [])),
    ...failOpenSection(linesOf(parts, (part) => part.failOpen)),
  ];
  const paragraphs = [
    ...warnings,
    ...failClosedSection(linesOf(parts, (part) => part.failClosed ?? [])),
    ...section("What runs code:", code),
    ...accessSections(boundaries),
    ...section("Skills and agents:", members),
    ...parts.flatMap(trustLines),
    ...section(
      "You enable exactly these bytes:",
      linesOf(packages, ({ digest }) => [digest]),
    ),
  ];
  const total = count(packages.length + boundaries.length, "part");
  return {
    type: warnings.length > 0 || boundaries.some(hasWideAccess) ? "warning" : "question",
    message: `Approve ${total} for “${oneLine(name, MAX_NAME_LENGTH)}” in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: parts.some(({ newKey }) => newKey) ? "Trust key and approve" : "Approve",
  };
}
