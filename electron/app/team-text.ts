import { partName, partTitle } from "../../shared/part-names.ts";
import type { ReviewedExtension, Reviewer } from "../../shared/team.ts";
import { count } from "../../shared/wording.ts";
import { type DialogText, MAX_NAME_LENGTH, oneLine, section } from "./dialog-text.ts";
import type {
  ReviewedSetQuestion,
  ReviewerQuestion,
  SigningQuestion,
  WithdrawalQuestion,
} from "./session/question.ts";

function keyOf({ name, fingerprint }: Reviewer): string {
  const claim =
    name === undefined ? "" : `, which calls itself “${oneLine(name, MAX_NAME_LENGTH)}”`;
  return `The reviewer's key${claim}:\n${fingerprint}`;
}

export function reviewerText({ reviewer, workspace }: ReviewerQuestion): DialogText {
  const paragraphs = [
    keyOf(reviewer),
    "Anyone can claim a name. Compare this fingerprint with one that you got from its owner.",
    "You can then enable all that they signed with one confirmation. Trust alone enables nothing.",
  ];
  return {
    type: "warning",
    message: `Trust this reviewer in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Trust",
  };
}

function memberLine({ id, boundaries }: ReviewedExtension): string {
  const parts = boundaries.map((each) => `the ${partName(each.id)}`);
  return parts.length > 0 ? `${id}, with ${parts.join(", ")}` : id;
}

export function reviewedSetText({ set, publishers, workspace }: ReviewedSetQuestion): DialogText {
  const pending = set.extensions.filter(({ upToDate }) => !upToDate);
  // The list is cut short, and what runs code must not be the part that is cut.
  const worstFirst = pending.toSorted((a, b) => b.boundaries.length - a.boundaries.length);
  const paragraphs = [
    keyOf(set.reviewer),
    ...section("You approve, on their word:", worstFirst.map(memberLine)),
    ...section("This also trusts these publishers' keys:", publishers),
    `You approve exactly this set:\n${set.hash}`,
  ];
  return {
    type: "question",
    message: `Enable ${count(pending.length, "reviewed extension")} in ${oneLine(workspace, MAX_NAME_LENGTH)}?`,
    detail: paragraphs.join("\n\n"),
    yes: "Enable",
  };
}

export function signingText({
  name,
  digest,
  boundaries,
  fingerprint,
  expiresAt,
}: SigningQuestion): DialogText {
  const paragraphs = [
    `You tell your team that you reviewed exactly these bytes:\n${digest}`,
    ...section("And these parts:", boundaries.map(partTitle)),
    `Whoever trusts your key can enable it on your word:\n${fingerprint}`,
    expiresAt ? `It expires at ${expiresAt}.` : "It holds until you withdraw it.",
  ];
  return {
    type: "question",
    message: `Sign a review of “${oneLine(name, MAX_NAME_LENGTH)}”?`,
    detail: paragraphs.join("\n\n"),
    yes: "Sign",
  };
}

export function withdrawalText({ id, fingerprint }: WithdrawalQuestion): DialogText {
  return {
    type: "question",
    message: `Withdraw your reviews of “${oneLine(id, MAX_NAME_LENGTH)}”?`,
    detail: `No review of it that this key has signed will count, for any version:\n${fingerprint}`,
    yes: "Withdraw",
  };
}
