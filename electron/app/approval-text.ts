import type { Boundary, KeyChange } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import type { ApprovalQuestion } from "../engine/session/question.ts";
import {
  type DialogText,
  MAX_LINE_LENGTH,
  MAX_NAME_LENGTH,
  oneLine,
  section,
} from "./dialog-text.ts";

const MAX_DETAILED_BOUNDARIES = 2;

const KEY_WARNINGS: Record<KeyChange["change"], string> = {
  changed: "Warning: it is signed with a different key than before.",
  dropped: "Warning: it used to be signed, and no longer is.",
};

const VERBS: Record<ApprovalQuestion["action"], string> = {
  enable: "Enable",
  update: "Update",
  rollback: "Roll back",
  adopt: "Adopt",
};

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

export function approvalText(question: ApprovalQuestion): DialogText {
  const { changedFiles, keyChange, newKey, origin } = question;
  const verb = VERBS[question.action];
  const name = oneLine(question.name, MAX_NAME_LENGTH);
  const workspace = oneLine(question.workspace, MAX_NAME_LENGTH);
  const abilities = question.permissions.map((permission) => permission.summary);
  const paragraphs = [
    ...(origin ? [`From ${oneLine(origin, MAX_LINE_LENGTH)}`] : []),
    ...(question.replacesEdits ? ["Your edited copy goes to the trash."] : []),
    ...(keyChange ? [KEY_WARNINGS[keyChange.change]] : []),
    ...(changedFiles ? [`${count(changedFiles, "file")} changed since you approved it.`] : []),
    ...section("What adopting does:", question.steps ?? []),
    ...section("What it can do:", [...question.concerns, ...abilities]),
    ...boundarySections(question.boundaries),
    ...trustLines(question),
    `You approve exactly these bytes (${count(question.fileCount, "file")}):\n${question.digest}`,
  ];
  return {
    type: keyChange || question.concerns.length > 0 ? "warning" : "question",
    message: `${verb} “${name}” in ${workspace}?`,
    detail: paragraphs.join("\n\n"),
    yes: newKey ? `Trust key and ${verb.toLowerCase()}` : verb,
  };
}
