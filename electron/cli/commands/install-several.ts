import { count } from "../../../shared/wording.ts";
import {
  type Context,
  journalled,
  type Proposal,
  propose,
  type Yes,
} from "../../engine/api/decide.ts";
import { type Listing, reviewOffers } from "../../engine/api/offers.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import { ownOffers, pinnedPackages } from "../../engine/api/source-contents.ts";
import type { Updated } from "../../engine/api/take-in.ts";
import { commitTogether } from "../../engine/api/together.ts";
import { askConsents } from "../ask-several.ts";
import { chooseFrom } from "../choose.ts";
import { type ConsentOptions, pinnedConsent } from "../consent.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { reviewJson } from "../output/review.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface SeveralOptions extends ConsentOptions {
  accept?: string[];
  force?: boolean;
}

async function proposeEach(
  context: Context,
  source: string,
  packages: OpenReview["current"][],
  { force }: SeveralOptions,
): Promise<Proposal<"install">[]> {
  const proposals: Proposal<"install">[] = [];
  for (const opened of packages) {
    proposals.push(await propose(context, "install", { source, opened, force }));
  }
  return proposals;
}

async function installPinned(
  context: Context,
  source: string,
  listing: Listing,
  options: SeveralOptions,
): Promise<Updated[]> {
  const packages = await journalled(context.workspace, "install", () =>
    pinnedPackages(context, listing, options.accept ?? [], source),
  );
  const pinned = packages.map(({ snapshot }) => ({
    consent: pinnedConsent(snapshot.digest, options),
  }));
  return commitTogether(await proposeEach(context, source, packages, options), { pinned });
}

async function installChosen(
  context: Context,
  source: string,
  listing: Listing,
  options: SeveralOptions,
): Promise<Updated[]> {
  const chosen = await chooseFrom(context, listing, options.force);
  const packages = chosen.map(({ current }) => current);
  const proposals = await proposeEach(context, source, packages, options);
  // What replaces an installed copy is shown with its diff.
  async function* againstInstalled(): AsyncGenerator<OpenReview> {
    for (const proposal of proposals) {
      yield await proposal.show();
    }
  }
  async function ask(): Promise<(Yes<"install"> | undefined)[]> {
    const reviews = options.force ? againstInstalled() : chosen;
    const consents = await askConsents(reviews, chosen.length, options);
    return consents.map((consent) => consent && { consent });
  }
  return commitTogether(proposals, { ask });
}

/** From a source that holds several packages: those that are pinned, or those that a person chooses. */
export async function installSeveral(
  context: Context,
  source: string,
  listing: Listing,
  options: SeveralOptions,
): Promise<Report> {
  if (context.onlyReads) {
    const outcomes = await reviewOffers(context, ownOffers(listing));
    const reviews = outcomes.map((each) =>
      each.ok ? reviewJson(each.value.shown.review) : { error: each.error },
    );
    return { json: { reviews }, lines: () => [] };
  }
  const take = options.accept === undefined ? installChosen : installPinned;
  const taken = await take(context, source, listing, options);
  const extensions = taken.map(({ extension }) => extension);
  return {
    json: { extensions, trashed: taken.flatMap(({ trash }) => trash ?? []) },
    lines: () => [
      ...taken.flatMap(({ extension, trash }) => [
        [styled("green", "Installed and enabled"), ` ${extension.id}.`],
        ...trashLines(trash),
        ...aftermathLines(extension, options),
      ]),
      `That is ${count(taken.length, "extension")} in ${context.workspace.name}.`,
    ],
  };
}
