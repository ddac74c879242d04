import type { Scan } from "../../../shared/discovery.ts";
import type { ExtensionKind, ExtensionRef } from "../../../shared/extension.ts";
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

interface ListingOptions {
  strict?: boolean;
  sourceId?: string;
  only?: ExtensionKind;
}

async function listingOf(
  source: Source,
  { strict = false, sourceId, only }: ListingOptions = {},
): Promise<Listing> {
  const scanned = await scanSource(source, strict, sourceId);
  const candidates = scanned.filter(({ kind }) => kind === (only ?? kind));
  const offers = candidates.map(
    (each): Offer =>
      ({ access }) =>
        openCandidate(source, each, access, { strict, sourceId }),
  );
  return { origin: source.originOf(""), candidates, isRemote: source.remote ?? false, offers };
}

/** Never takes a path, since the text may come from the page. */
export async function listRemote(access: Access, text: string, ref?: string): Promise<Listing> {
  return listingOf(await openRemote(text, access, ref?.trim() || undefined));
}

/** Undefined when the source is a package itself, or holds none. */
export async function listingBelow(
  source: Source,
  options?: ListingOptions,
): Promise<Listing | undefined> {
  if (source.mode !== "folder" || (await locatePackage(packageRoot(source.tree), "chosen"))) {
    return undefined;
  }
  const listing = await listingOf(source, options);
  return listing.candidates.length > 0 ? listing : undefined;
}

/** The package at a path, or what lies below it when it is no package itself. */
export async function offerAt(path: string): Promise<Offer | Listing> {
  const listing = await listingBelow(await openPath(path));
  return listing ?? (async () => openFromSource(await openPath(path), ""));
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

/** Each skill's own file, by its hash, which is the same wherever the skill is read from. */
function skillHashes({ extension, snapshot }: Package): string[] {
  const paths = extension.contributions.flatMap(
    (each) => (each.kind === "skill" && each.file) || [],
  );
  return paths.flatMap((path) => snapshot.files.get(path)?.sha256 ?? []);
}

/** A scan lists a plugin's skills beside it, and choosing everything must not bring them twice. */
function withoutPluginsSkills(outcomes: Outcome<ReviewedOffer>[]): Outcome<ReviewedOffer>[] {
  const packages = outcomes.flatMap((each) => (each.ok ? each.value.shown.current : []));
  const plugins = new Map(
    packages
      .filter(({ extension }) => extension.kind === "plugin")
      .flatMap((plugin) => skillHashes(plugin).map((hash) => [hash, plugin.extension.id] as const)),
  );
  return outcomes.map((outcome) => {
    const opened = outcome.ok ? outcome.value.shown.current : undefined;
    const own = opened?.snapshot.files.get(opened.extension.manifestPath);
    const plugin = own && opened?.extension.kind === "skill" ? plugins.get(own.sha256) : undefined;
    if (plugin === undefined) {
      return outcome;
    }
    const message = `It comes with the plugin ${plugin}.`;
    const hint = "To have only the skill, choose it without that plugin.";
    return { ok: false, error: { code: "name-taken", message, hint } };
  });
}

/** An id counts as taken if an earlier one of these has it. */
export async function reviewOffers(
  context: Context,
  offers: Offer[],
): Promise<Outcome<ReviewedOffer>[]> {
  const { workspace } = context;
  const ledger = readLedger(workspace);
  async function review(offer: Offer): Promise<ReviewedOffer> {
    const opened = await offer(context);
    return {
      offer,
      shown: await withPackages(context, reviewPackage(workspace, ledger, opened)),
      nameTaken: false,
      canRename: formatById(opened.extension.format).canRename,
      entry: newEntryFor(workspace, opened)?.text,
    };
  }
  const read = await readSeveral(offers, (offer) =>
    context.onlyReads ? review(offer) : journalRefusals(workspace, "import", () => review(offer)),
  );
  const occupancy = new Occupancy(workspace, ledger);
  return withoutPluginsSkills(read).map((outcome) => {
    if (!outcome.ok) {
      return outcome;
    }
    const { extension } = outcome.value.shown.current;
    const nameTaken = occupancy.has(extension);
    occupancy.add(extension);
    return { ok: true, value: { ...outcome.value, nameTaken } };
  });
}
