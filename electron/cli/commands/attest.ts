import { expiryOf } from "../../../shared/expiry.ts";
import { partName, partTitle } from "../../../shared/part-names.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, type Proposal, propose, type Yes } from "../../engine/api/decide.ts";
import { checkApprovable } from "../../engine/api/review.ts";
import { ask, requireYes } from "../ask.ts";
import { assertCanAsk } from "../consent.ts";
import type { GlobalOptions } from "../invocation.ts";
import { section } from "../output/layout.ts";
import { reviewLines } from "../output/review.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface AttestOptions extends GlobalOptions {
  accept?: string;
  boundary?: string[];
  key?: string;
  name?: string;
  expires?: string;
  withdraw?: boolean;
}

async function askAttestation(
  proposal: Proposal<"attest">,
  id: string,
  options: AttestOptions,
): Promise<Yes<"attest">> {
  const { boundary: named = [], name } = options;
  const shown = await proposal.show(named);
  assertCanAsk(options, ["review", id]);
  const { review } = shown;
  const { digest } = review;
  const boundaries = [...named];
  print(reviewLines(shown));
  checkApprovable(shown);
  for (const boundary of review.boundaries.filter((each) => !named.includes(each.id))) {
    if (await ask(`Have you reviewed the ${partName(boundary.id)} as well?`)) {
      boundaries.push(boundary.id);
    }
  }
  const subject = { extension: refKey(review), digest };
  await requireYes(`Sign your review of exactly these bytes of ${review.id}?`, subject);
  return { digest, boundaries, shown: review.boundaries, name };
}

/** It only takes away, and signing again undoes it, so the command is its own confirmation. */
async function withdraw(id: string, options: AttestOptions): Promise<Report> {
  const intent = { name: id, keyFile: options.key };
  const proposal = await propose(contextOf(options), "withdrawReview", intent);
  const withdrawn = await commit(proposal, { pinned: true });
  return {
    json: withdrawn,
    lines: () => [
      [styled("green", "Withdrew"), ` your reviews of ${withdrawn.id}. Commit ${withdrawn.file}`],
    ],
  };
}

export async function attest(id: string, options: AttestOptions): Promise<Report> {
  if (options.withdraw) {
    return withdraw(id, options);
  }
  const expiresAt = options.expires === undefined ? undefined : expiryOf(options.expires);
  const { accept: digest, boundary: boundaries = [], key: keyFile, name } = options;
  const proposal = await propose(contextOf(options), "attest", { name: id, keyFile });
  const signed = await commit(
    proposal,
    digest === undefined
      ? { ask: async () => ({ ...(await askAttestation(proposal, id, options)), expiresAt }) }
      : { pinned: { digest, boundaries, name, expiresAt } },
  );
  const covered = signed.boundaries.map((boundary) => boundary.id);
  return {
    json: signed,
    lines: () => [
      [styled("green", "Signed"), ` your review of ${signed.id}. Commit ${signed.file}`],
      ...(signed.withdrawal ? [`It withdraws your earlier one. Commit ${signed.withdrawal}`] : []),
      ...(expiresAt ? [`It expires at ${expiresAt}.`] : []),
      `Your fingerprint, for teammates to trust: ${signed.fingerprint}`,
      ...section("Parts that it covers", covered.map(partTitle)),
      ...section("Parts that it does not cover", signed.unsigned.map(partTitle)),
    ],
  };
}
