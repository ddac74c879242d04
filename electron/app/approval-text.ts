import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Boundary, KeyChange } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import type { ApprovalQuestion } from "../engine/session/question.ts";

// A native dialog does not scroll, so a package must not be able to push the buttons off screen.
const MAX_LINE_LENGTH = 160;
const MAX_NAME_LENGTH = 60;
const MAX_LINES = 8;
const MAX_DETAILED_BOUNDARIES = 2;

const KEY_WARNINGS: Record<KeyChange["change"], string> = {
  changed: "Warning: it is signed with a different key than before.",
  dropped: "Warning: it used to be signed, and no longer is.",
};

export interface ApprovalText {
  message: string;
  detail: string;
  yes: string;
}

function oneLine(text: string, limit: number): string {
  const characters = [...revealOnOneLine(text.slice(0, 2 * limit + 2))];
  return characters.slice(0, limit).join("") + (characters.length > limit ? "…" : "");
}

function section(heading: string, lines: string[]): string[] {
  if (lines.length === 0) {
    return [];
  }
  const shown = lines.slice(0, MAX_LINES).map((line) => `• ${oneLine(line, MAX_LINE_LENGTH)}`);
  const more = lines.length > MAX_LINES ? [`• and ${lines.length - MAX_LINES} more`] : [];
  return [[heading, ...shown, ...more].join("\n")];
}

/** Says when there is more, or a harmless first command would pass for the whole boundary. */
function boundarySections(boundaries: Boundary[]): string[] {
  if (boundaries.length > MAX_DETAILED_BOUNDARIES) {
    const lines = boundaries.map(({ id, details }) => `${id}: ${details.join("; ")}`);
    return section(`You also approve ${boundaries.length} boundaries:`, lines);
  }
  return boundaries.flatMap(({ id, details }) =>
    section(`You also approve ${oneLine(id, MAX_NAME_LENGTH)}:`, details),
  );
}

function trustLines({ newKey, publisher = "" }: ApprovalQuestion): string[] {
  const name = oneLine(publisher, MAX_NAME_LENGTH);
  return newKey ? [`This also trusts the key of “${name}” in this workspace:\n${newKey}`] : [];
}

export function approvalText(question: ApprovalQuestion): ApprovalText {
  const { changedFiles, keyChange, newKey, origin } = question;
  const verb = question.action === "update" ? "Update" : "Enable";
  const name = oneLine(question.name, MAX_NAME_LENGTH);
  const workspace = oneLine(question.workspace, MAX_NAME_LENGTH);
  const abilities = question.permissions.map((permission) => permission.summary);
  const paragraphs = [
    ...(origin ? [`From ${oneLine(origin, MAX_LINE_LENGTH)}`] : []),
    ...(question.replacesEdits ? ["Your edited copy goes to the trash."] : []),
    ...(keyChange ? [KEY_WARNINGS[keyChange.change]] : []),
    ...(changedFiles ? [`${count(changedFiles, "file")} changed since you approved it.`] : []),
    ...section("What it can do:", [...question.concerns, ...abilities]),
    ...boundarySections(question.boundaries),
    ...trustLines(question),
    `You approve exactly these bytes (${count(question.fileCount, "file")}):\n${question.digest}`,
  ];
  return {
    message: `${verb} “${name}” in ${workspace}?`,
    detail: paragraphs.join("\n\n"),
    yes: newKey ? `Trust key and ${verb.toLowerCase()}` : verb,
  };
}
