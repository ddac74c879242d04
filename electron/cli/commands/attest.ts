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
    if (await ask(`Have you reviewed ${boundary.id} as well?`)) {
      boundaries.push(boundary.id);
    }
  }
  const subject = { extension: refKey(review), digest };
  await requireYes(`Sign your review of exactly these bytes of ${review.id}?`, subject);
  return { digest, boundaries, name };
}

export async function attest(id: string, options: AttestOptions): Promise<Report> {
  const { accept: digest, boundary: boundaries = [], key: keyFile, name } = options;
  const proposal = await propose(contextOf(options), "attest", { name: id, keyFile });
  const signed = await commit(
    proposal,
    digest === undefined
      ? { ask: () => askAttestation(proposal, id, options) }
      : { pinned: { digest, boundaries, name } },
  );
  const covered = signed.boundaries.map((boundary) => boundary.id);
  return {
    json: signed,
    lines: () => [
      [styled("green", "Signed"), ` your review of ${signed.id}. Commit ${signed.file}`],
      `Your fingerprint, for teammates to trust: ${signed.fingerprint}`,
      ...section("Boundaries that it covers", covered),
      ...section("Boundaries that it does not cover", signed.unsigned),
    ],
  };
}
