import type { Scan } from "../../../shared/discovery.ts";
import type { ExtensionRef } from "../../../shared/extension.ts";
import type { Outcome } from "../../../shared/ipc-bridge.ts";
import type { Preview } from "../../../shared/ipc-results.ts";
import { locatePackage } from "../formats/locate.ts";
import { openCandidate } from "../formats/open-candidate.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { packageRoot } from "../formats/package-root.ts";
import { scanSource } from "../formats/scan.ts";
import { formatById } from "../formats/table.ts";
import { openBundled } from "../sources/bundled.ts";
import { openPath, openRemote } from "../sources/open.ts";
import type { Access, Source } from "../sources/source.ts";
import { newEntryFor } from "../state/codework-settings/slots.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import { readLedger } from "../state/ledger.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { type OpenReview, reviewPackage } from "../trust/review.ts";
import type { Context } from "./decide.ts";
import { fetchDeclared } from "./install-declared.ts";
import { withPackages } from "./packages/review.ts";
import { readSeveral } from "./read-several.ts";

/** A package that could be imported, as the way to read it. An expired review reads it again. */
export type Offer = (context: Context) => Promise<Package>;

/** What a source holds, and the way to each of its candidates. */
export interface Listing extends Omit<Scan, "token"> {
  isRemote: boolean;
  offers: Offer[];
}

async function listingOf(source: Source): Promise<Listing> {
  const candidates = await scanSource(source, false);
  const offers = candidates.map(
    (each): Offer =>
      ({ access }) =>
        openCandidate(source, each, access),
  );
  return { origin: source.originOf(""), candidates, isRemote: source.remote ?? false, offers };
}

/** Never takes a path, since the text may come from the page. */
export async function listRemote(access: Access, text: string, ref?: string): Promise<Listing> {
  return listingOf(await openRemote(text, access, ref?.trim() || undefined));
}

/** The package at a path, or what lies below it when it is no package itself. */
export async function offerAt(path: string): Promise<Offer | Listing> {
  const source = await openPath(path);
  if (source.mode === "folder" && !(await locatePackage(packageRoot(source.tree), "chosen"))) {
    const listing = await listingOf(source);
    if (listing.candidates.length > 0) {
      return listing;
    }
  }
  return async () => openFromSource(await openPath(path), "");
}

export function bundledOffer(id: string): Offer {
  return () => openFromSource(openBundled(id), "");
}

export function declaredOffer(ref: ExtensionRef): Offer {
  return ({ workspace, access }) => fetchDeclared(workspace, ref, access);
}

export interface ReviewedOffer extends Pick<Preview, "nameTaken" | "canRename" | "entry"> {
  offer: Offer;
  shown: OpenReview;
}

/** An id counts as taken if an earlier one of these has it. */
export function reviewOffers(context: Context, offers: Offer[]): Promise<Outcome<ReviewedOffer>[]> {
  const { workspace } = context;
  const ledger = readLedger(workspace);
  const occupancy = new Occupancy(workspace, ledger);
  return readSeveral(offers, (offer) =>
    journalRefusals(workspace, "import", async () => {
      const opened = await offer(context);
      const shown = await withPackages(context, reviewPackage(workspace, ledger, opened));
      const nameTaken = occupancy.has(opened.extension);
      occupancy.add(opened.extension);
      return {
        offer,
        shown,
        nameTaken,
        canRename: formatById(opened.extension.format).canRename,
        entry: newEntryFor(workspace, opened)?.text,
      };
    }),
  );
}
