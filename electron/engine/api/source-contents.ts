import type { ExtensionKind } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { openSource } from "../sources/open.ts";
import { packageFailure } from "../sources/source-fault.ts";
import type { Context } from "./decide.ts";
import { type Listing, listingBelow, type Offer } from "./offers.ts";
import type { SourceChoice } from "./read-source.ts";

/** The package that a `<source>` names, or what lies below it when it is no package itself. */
export async function contentsOf(
  { access }: Context,
  text: string,
  { ref, strict, sourceId, only }: SourceChoice & { only?: ExtensionKind },
): Promise<Package | Listing> {
  const source = await openSource(text, access, ref);
  const listing = await listingBelow(source, { strict, sourceId, only });
  return listing ?? openFromSource(source, "", { strict, sourceId });
}

/** A script is not sent round every repository that a marketplace points to. It names that entry. */
export function ownOffers({ candidates, offers }: Listing): Offer[] {
  return offers.filter((_, index) => {
    const candidate = candidates[index];
    return candidate?.source === undefined && candidate?.error === undefined;
  });
}

/** The package with each digest, in their order. It reads no more than it must. */
export async function pinnedPackages(
  context: Context,
  listing: Listing,
  digests: string[],
  text: string,
): Promise<Package[]> {
  const wanted = new Set(digests.map((digest) => digest.toLowerCase()));
  const found = new Map<string, Package>();
  for (const offer of ownOffers(listing)) {
    if (found.size === wanted.size) {
      break;
    }
    const opened = await offer(context).catch((error: unknown) => void packageFailure(error));
    if (opened && wanted.has(opened.snapshot.digest) && !found.has(opened.snapshot.digest)) {
      found.set(opened.snapshot.digest, opened);
    }
  }
  return [...wanted].map((digest) => {
    const opened = found.get(digest);
    if (opened === undefined) {
      throw new Refusal(
        "digest-mismatch",
        `No package there has the digest ${digest}, so nothing was changed.`,
        suggest("It may have changed since you reviewed it. See what is there.", "scan", text),
      );
    }
    return opened;
  });
}
