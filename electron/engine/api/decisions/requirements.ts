import { Refusal } from "../../../../shared/failure.ts";
import { partName, partTitle } from "../../../../shared/part-names.ts";
import {
  PACKAGE,
  type PartAnswer,
  type PartQuestion,
  type RequiredPlugin,
  type Requirements,
} from "../../../../shared/requirements.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { acceptedRisk } from "../../review/risk.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { isHash, sameHash } from "../../trust/accept.ts";
import { SlotIndex } from "../../trust/find.ts";
import { newAccess } from "../access.ts";
import type { Context, Plan } from "../decide.ts";
import { type OpenRequirements, openRequirements, reviewRequirements } from "../requirements.ts";
import { approveMore, takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";

function questionFor(
  requirements: Requirements,
  answer: PartAnswer,
): [RequiredPlugin, PartQuestion] {
  const { extension, id, hash } = answer;
  const plugin = requirements.plugins.find((each) => refKey(each) === extension);
  const question = plugin?.questions.find((each) => each.id === id);
  const hint = `Review ${requirements.root} again, and answer what that review asks.`;
  if (plugin === undefined || question === undefined) {
    const message = `The review of ${requirements.root} does not ask about ${id} of ${extension}.`;
    throw new Refusal("not-found", message, hint);
  }
  if (!sameHash(hash, question.hash)) {
    const code = id === PACKAGE ? "digest-mismatch" : "boundary-mismatch";
    const message = `${partTitle(id)} of ${plugin.id} does not have the hash that you accepted.`;
    throw new Refusal(code, message, hint).about({ extension, boundary: question.boundary?.id });
  }
  return [plugin, question];
}

/** Refuses what could not be approved, so that it can run before anyone is asked to confirm. */
export function checkAnswers(requirements: Requirements, answers: PartAnswer[]): void {
  const given = new Set(answers.map(({ extension, id }) => `${extension}#${id}`));
  for (const answer of answers) {
    const [plugin, { extension, id, needs, approved, boundary }] = questionFor(
      requirements,
      answer,
    );
    const lacking = plugin.questions.find(
      (each) => needs.includes(each.id) && !each.approved && !given.has(`${extension}#${each.id}`),
    );
    if (lacking !== undefined) {
      const what = lacking.id === PACKAGE ? "the package's digest" : `the ${partName(lacking.id)}`;
      const message = `${partTitle(id)} of ${plugin.id} cannot be approved without ${what}.`;
      const hint = `Accept ${what} too, or leave the ${partName(id)} out.`;
      throw new Refusal("approval-required", message, hint).about({ extension, boundary: id });
    }
    if (boundary?.sealing?.state === "unavailable") {
      throw Refusal.from(boundary.sealing.error);
    }
    if (!approved) {
      acceptedRisk(plugin, answer, boundary?.risks);
    }
  }
}

async function approvePlugin(
  transaction: Transaction,
  slot: Slot,
  opened: Package,
  answers: PartAnswer[],
  publishers: string[],
): Promise<void> {
  const digest = answers.find(({ id }) => id === PACKAGE)?.hash;
  const boundaries = answers.filter(({ id }) => id !== PACKAGE);
  if (digest !== undefined) {
    const consent = { digest, boundaries, publishers };
    await takeIn(transaction, { opened, installed: slot, consent });
  } else if (slot.record !== undefined) {
    await approveMore(transaction, slot.record, opened, boundaries);
  }
}

/**
 * Approves exactly these answers or none of them, in one write of the ledger. Everything is hashed
 * again under the lock. Returns the requirements as they then stand.
 */
export async function approveRequirements(
  workspace: Workspace,
  name: string,
  answers: PartAnswer[],
  publishers: string[] = [],
): Promise<Requirements> {
  const context = { workspace, access: newAccess() };
  const fetched = await openRequirements(context, name);
  await transact(workspace, async (transaction) => {
    const { requirements, shown } = await openRequirements(
      context,
      name,
      transaction.ledger,
      fetched,
    );
    checkAnswers(requirements, answers);
    const index = new SlotIndex(workspace, transaction.ledger);
    const pending = answers.filter((answer) => !questionFor(requirements, answer)[1].approved);
    // The root goes first, so that the others are selected as its dependencies and not locally.
    for (const [extension, { current }] of shown) {
      const own = pending.filter((answer) => answer.extension === extension);
      if (own.length > 0) {
        await approvePlugin(transaction, index.require(extension), current, own, publishers);
      }
      await transaction.keepLock();
    }
  });
  return reviewRequirements(workspace, name);
}

/** Each hash is a yes to the questions that have it. One that none has refuses them all. */
function questionsPinned(requirements: Requirements, hashes: string[]): PartQuestion[] {
  const questions = requirements.plugins.flatMap((plugin) => plugin.questions);
  const matched = hashes.flatMap((hash) => {
    const matches = questions.filter((question) => sameHash(hash, question.hash));
    if (matches.length === 0) {
      const message = isHash(hash)
        ? `Nothing that this review asks about has the hash ${hash}.`
        : "A hash is 64 hexadecimal characters, and nothing shorter is accepted.";
      const hint = "Review it again, and accept the hashes that the review shows.";
      throw new Refusal("boundary-mismatch", message, hint).about({ extension: requirements.root });
    }
    return matches;
  });
  return [...new Set(matched)].filter(({ approved }) => !approved);
}

export interface RequirementsPlan
  extends OpenRequirements,
    Plan<{ answers: PartAnswer[]; publishers?: string[] }, Requirements> {
  check(answers: PartAnswer[]): void;
  questionsWith(hashes: string[]): PartQuestion[];
}

export async function planRequirements(context: Context, name: string): Promise<RequirementsPlan> {
  const { requirements, shown } = await openRequirements(context, name);
  return {
    requirements,
    shown,
    check: (answers) => checkAnswers(requirements, answers),
    questionsWith: (hashes) => questionsPinned(requirements, hashes),
    carryOut: ({ answers, publishers }) =>
      approveRequirements(context.workspace, requirements.root, answers, publishers),
  };
}
