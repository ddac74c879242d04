import { describeClutter, TRASH_DAYS } from "../../shared/clutter.ts";
import { type MoveQuestion, moveNotice, whatFollows } from "../../shared/move.ts";
import { partName, partTitle } from "../../shared/part-names.ts";
import type { CallQuestion } from "../../shared/runtime.ts";
import { askerEffect } from "../../shared/server-list.ts";
import { count } from "../../shared/wording.ts";
import { approvalText } from "./approval-text.ts";
import {
  type DialogText,
  fitOnOneLine,
  MAX_LINE_LENGTH,
  MAX_NAME_LENGTH,
  namesWithin,
  oneLine,
  section,
} from "./dialog-text.ts";
import { keyText, packageSigningText } from "./key-text.ts";
import { linkText } from "./link-text.ts";
import { requirementsText } from "./requirements-text.ts";
import type {
  EditQuestion,
  PruneQuestion,
  Question,
  RecoveryQuestion,
  RulesQuestion,
  ToolsQuestion,
  UndoAdoptionQuestion,
} from "./session/question.ts";
import { reviewedSetText, reviewerText, signingText, withdrawalText } from "./team-text.ts";
import { togetherText } from "./together-text.ts";

const MAX_DETAIL_LENGTH = 800;

/** What is asked for comes last and on one line, so that it cannot pose as our own words. */
function callText(question: CallQuestion, asker: string): DialogText {
  const tool = oneLine(question.tool, MAX_NAME_LENGTH);
  const extension = oneLine(question.extension, MAX_NAME_LENGTH);
  // Only the indentation of JSON goes. A line break inside one of its strings is written as \n.
  const compact = question.detail.replace(/\n */g, " ");
  const { shown, isCut } = fitOnOneLine(compact, MAX_DETAIL_LENGTH);
  const heading = isCut
    ? `Warning: the call is too long to show. This is only the start of its ${count(compact.length, "character")}:`
    : "The whole call:";
  const paragraphs = [
    `${asker} in ${oneLine(question.workspace, MAX_LINE_LENGTH)}`,
    oneLine(question.reason, 2 * MAX_LINE_LENGTH),
    `${heading}\n${shown}`,
  ];
  return {
    type: isCut ? "warning" : "question",
    message: `Allow one call of “${tool}”, from ${extension}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Allow once",
    ...(question.offersAlways && { always: "Always for this tool" }),
  };
}

function toolsText({ id, server, tools, amount, asks, hash }: ToolsQuestion): DialogText {
  const owner = `“${oneLine(server, MAX_NAME_LENGTH)}” of ${oneLine(id, MAX_NAME_LENGTH)}`;
  const lines = tools.map(({ name, change }) => `${change === "new" ? "New" : "Changed"}: ${name}`);
  const paragraphs = [
    ...section("Your agents will be offered:", lines),
    `${askerEffect(asks)} Your permission rules still hold.`,
    `You approve exactly this list:\n${hash}`,
  ];
  return {
    type: "question",
    message: amount
      ? `Approve ${amount} of the server ${owner}?`
      : `Change who asks about the server ${owner}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Approve",
  };
}

function rulesText({ name, workspace, loosens, digest }: RulesQuestion): DialogText {
  const paragraphs = [
    ...section("It loosens your rules in this project:", loosens),
    `You approve exactly these bytes:\n${digest}`,
  ];
  return {
    type: "warning",
    message: `Approve ${name} in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Approve",
  };
}

function editText({ summary, file }: EditQuestion): DialogText {
  const { shown, isCut } = fitOnOneLine(summary, MAX_DETAIL_LENGTH);
  const paragraphs = [
    ...(isCut ? ["Warning: the change is too long to show. This is only its start."] : []),
    shown,
    `It holds in every workspace, and is saved in ${oneLine(file, MAX_LINE_LENGTH)}`,
  ];
  return {
    type: "warning",
    message: "Loosen your permission rules?",
    detail: paragraphs.join("\n\n"),
    yes: "Loosen",
  };
}

function pruneText({ clutter }: PruneQuestion): DialogText {
  const entries = clutter.trash.map(({ name, workspace }) => `${name}, from ${workspace}`);
  const paragraphs = [
    ...(clutter.sealedCopies.length > 0 ? ["No workspace needs these sealed copies."] : []),
    ...(clutter.downloads.files > 0 ? ["A download is fetched again if it is needed."] : []),
    ...(entries.length > 0 ? ["What is deleted from the trash cannot be put back."] : []),
    ...section(`In the trash for over ${TRASH_DAYS} days:`, entries),
  ];
  return {
    type: "warning",
    message: `Delete ${describeClutter(clutter)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Delete",
  };
}

function undoAdoptionText({ names, steps }: UndoAdoptionQuestion): DialogText {
  const [only = "", other] = names;
  const name = other === undefined ? only : count(names.length, "extension");
  const paragraphs = [
    ...section("Plugseal will:", steps),
    "An original then runs with all its hooks and servers, and without an approval.",
  ];
  return {
    type: "warning",
    message: `Undo the adoption of ${oneLine(name, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Undo adoption",
  };
}

function moveText(question: MoveQuestion): DialogText {
  const [from, root] = [
    oneLine(question.from, MAX_LINE_LENGTH),
    oneLine(question.root, MAX_LINE_LENGTH),
  ];
  const paragraphs = [
    moveNotice({ ...question, from, root }).message,
    ...section("Approved there:", question.approved),
    whatFollows(question),
  ];
  return {
    type: "warning",
    message: "Is this the same project?",
    detail: paragraphs.join("\n\n"),
    yes: "Same project",
  };
}

function recoveryText({ enables }: RecoveryQuestion): DialogText {
  const [only, ...others] = enables;
  if (only === undefined || others.length > 0) {
    const parts = enables.flatMap(({ name, boundaries }) =>
      boundaries.length > 0 ? `${name}: ${boundaries.map(partName).join("; ")}` : [],
    );
    const names = namesWithin(
      enables.map(({ name }) => name),
      4 * MAX_LINE_LENGTH,
    );
    const paragraphs = [
      `They return to your agents with the bytes that you had approved:\n${names}`,
      ...section("And these parts:", parts),
    ];
    return {
      type: "question",
      message: `Put ${count(enables.length, "extension")} back, enabled?`,
      detail: paragraphs.join("\n\n"),
      yes: "Put all back",
    };
  }
  const { name, digest, boundaries } = only;
  const paragraphs = [
    `It returns to your agents with the bytes that you had approved:\n${digest}`,
    ...section("And these parts:", boundaries.map(partTitle)),
  ];
  return {
    type: "question",
    message: `Put “${oneLine(name, MAX_NAME_LENGTH)}” back, enabled?`,
    detail: paragraphs.join("\n\n"),
    yes: "Put back",
  };
}

export function questionText(question: Question): DialogText {
  switch (question.action) {
    case "enable":
    case "approve":
    case "update":
    case "rollback":
    case "adopt":
      return approvalText(question);
    case "together":
      return togetherText(question);
    case "requirements":
      return requirementsText(question);
    case "undo-adoption":
      return undoAdoptionText(question);
    case "move":
      return moveText(question);
    case "prune":
      return pruneText(question);
    case "link":
      return linkText(question);
    case "trust-reviewer":
      return reviewerText(question);
    case "enable-reviewed":
      return reviewedSetText(question);
    case "sign-review":
      return signingText(question);
    case "make-key":
      return keyText(question);
    case "sign-package":
      return packageSigningText(question);
    case "withdraw-review":
      return withdrawalText(question);
    case "recover":
      return recoveryText(question);
    case "agent-call":
      return callText(question, "An agent asks, working");
    case "test-call":
      return callText(question, "You are testing this server");
    case "run-call":
      return callText(question, "You are running it from the plugin's page,");
    case "approve-tools":
      return toolsText(question);
    case "approve-rules":
      return rulesText(question);
    case "loosen-rules":
      return editText(question);
  }
}
