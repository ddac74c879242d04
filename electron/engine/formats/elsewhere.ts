import { Refusal } from "../../../shared/failure.ts";
import type { ListedBy, Origin } from "../../../shared/review.ts";
import { quoteName } from "../base/config/problem.ts";
import { subtree } from "../base/snapshot/tree.ts";
import { openRemote } from "../sources/open.ts";
import type { Access, Source } from "../sources/source.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import { locatePackage } from "./locate.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE, hasAnyManifest } from "./manifests.ts";
import { addedComponents, declaredComponents } from "./marketplace/components.ts";
import { definesPlugin, soleEntry } from "./marketplace/entry.ts";
import { besideItsEntry, OWN_FOLDER } from "./marketplace/graft.ts";
import { notApplied, withNote } from "./marketplace/listings.ts";
import { readMarketplace } from "./marketplace/narrow.ts";
import type { MarketplaceEntry } from "./marketplace/parse.ts";
import { openFromSource, openPackage, type Package, type SourceOptions } from "./package.ts";
import { packageRoot } from "./package-root.ts";

/** An entry whose files are in another repository, or on npm. */
export interface Elsewhere extends Pick<MarketplaceEntry, "fields"> {
  listedBy: ListedBy;
  url: string;
  /** The folder in that repository. */
  folder: string;
}

type Reading = Pick<SourceOptions, "strict" | "sourceId" | "withoutLinks">;

/** Undefined where no marketplace file in the folder has that entry, or its files lie here. */
export async function findElsewhere(
  source: Source,
  folder: string,
  { name, file: only }: { name: string; file?: string },
): Promise<Elsewhere | undefined> {
  const root = packageRoot(subtree(source.tree, folder));
  for (const file of [CLAUDE_MARKETPLACE, CODEX_MARKETPLACE]) {
    const found = (only ?? file) === file ? root.find(file) : undefined;
    const entry = found && soleEntry(await readMarketplace(root, found), name);
    if (entry?.source.type === "local") {
      return undefined;
    }
    if (entry?.source.type === "refused") {
      throw Refusal.from(entry.source.error);
    }
    if (entry !== undefined) {
      const listedBy = { marketplace: source.originOf(folder), file, name: entry.name };
      return { listedBy, fields: entry.fields, url: entry.source.url, folder: entry.source.folder };
    }
  }
  return undefined;
}

/** Codex reads a plugin's own manifest, and nothing of its entry. */
async function isDefinedByEntry({ listedBy, fields }: Elsewhere, own: Source): Promise<boolean> {
  if (listedBy.file !== CLAUDE_MARKETPLACE) {
    return false;
  }
  const standsAlone =
    declaredComponents(fields).length === 0 &&
    (await locatePackage(packageRoot(own.tree), "chosen")) !== undefined;
  const whole = packageRoot(besideItsEntry(fields, own.tree));
  return !standsAlone && definesPlugin(whole, fields, OWN_FOLDER);
}

async function readDefined(entry: Elsewhere, own: Source, reading: Reading): Promise<Package> {
  const opened = await openPackage(besideItsEntry(entry.fields, own.tree), {
    entry: entry.listedBy.name,
    strict: reading.strict,
    tracked: reading.withoutLinks ? undefined : async () => undefined,
  });
  const { contributions, boundaries } = opened.extension;
  if (contributions.length + boundaries.length + declaredComponents(entry.fields).length === 0) {
    throw new Refusal(
      "not-found",
      "It has no manifest, skill, command, agent, hook or server, and the entry declares none.",
      "Ask the marketplace's owner to correct the entry.",
    );
  }
  return { ...opened, origin: own.originOf("") };
}

async function readAlone(entry: Elsewhere, own: Source, reading: Reading): Promise<Package> {
  // With no manifest to name it, a plugin is called what its entry is.
  const folderName = hasAnyManifest(packageRoot(own.tree)) ? undefined : entry.listedBy.name;
  const opened = await openFromSource(own, "", { ...reading, folderName });
  return withNote(
    opened,
    notApplied(addedComponents(entry.fields), "only its files are read").note,
  );
}

function listed(origin: Origin | undefined, listedBy: ListedBy): Origin | undefined {
  const isFetched = origin?.type === "github" || origin?.type === "git" || origin?.type === "npm";
  return isFetched ? { ...origin, listedBy } : origin;
}

/** The entry's plugin, from `own`, which is the place that the entry names. */
export async function readElsewhere(
  entry: Elsewhere,
  own: Source,
  reading: Reading = {},
): Promise<Package> {
  const defines = await isDefinedByEntry(entry, own);
  const opened = await (defines ? readDefined : readAlone)(entry, own, reading);
  const listedBy = { ...entry.listedBy, ...(defines && { defines }) };
  return { ...opened, origin: listed(opened.origin, listedBy) };
}

/** A refusal says where the entry led, since the person never typed that address. */
export async function openElsewhere(
  entry: Elsewhere,
  access: Access,
  reading: Reading = {},
): Promise<Package> {
  try {
    return await readElsewhere(entry, await openRemote(entry.url, access), reading);
  } catch (error) {
    if (!(error instanceof Refusal) || isSourceFault(error)) {
      throw error;
    }
    const failure = error.toFailure();
    const address = entry.url.replace(/\/\/[^/]*@/, "//");
    const lead = `The marketplace lists ${quoteName(entry.listedBy.name)} at ${address}.`;
    throw Refusal.from({ ...failure, message: `${lead} ${failure.message}` });
  }
}
