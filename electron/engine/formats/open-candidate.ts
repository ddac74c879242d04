import type { Candidate } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { openRemote } from "../sources/open.ts";
import type { Access, Source } from "../sources/source.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE } from "./manifests.ts";
import { withNote } from "./marketplace/listings.ts";
import { openFromSource, type Package, type SourceOptions } from "./package.ts";

/** The package in a folder, or the `entry` of the marketplace there, wherever its files are. */
export async function openNamed(
  source: Source,
  folder: string,
  access: Access,
  { file, ...options }: SourceOptions & { file?: string },
): Promise<Package> {
  if (options.entry !== undefined) {
    const { findElsewhere, openElsewhere } = await import("./elsewhere.ts");
    const { entry: name, strict, sourceId } = options;
    const entry = await findElsewhere(source, folder, { name, file });
    if (entry !== undefined) {
      return openElsewhere(entry, access, { strict, sourceId });
    }
  }
  return openFromSource(source, folder, options);
}

function folderOf(path: string): string {
  return path === "." ? "" : path;
}

/** Opens the package that a scan of `scanned` listed. */
export async function openCandidate(
  scanned: Source,
  { path, format, name, entry, source, listedIn, note, error }: Candidate,
  access: Access,
  reading: Pick<SourceOptions, "strict" | "sourceId"> = {},
): Promise<Package> {
  if (error !== undefined) {
    throw Refusal.from(error);
  }
  if (source === undefined) {
    return withNote(await openFromSource(scanned, folderOf(path), { ...reading, entry }), note);
  }
  if (listedIn === undefined) {
    return withNote(await openFromSource(await openRemote(source, access), "", reading), note);
  }
  const file = format === "claude" ? CLAUDE_MARKETPLACE : CODEX_MARKETPLACE;
  return openNamed(scanned, folderOf(listedIn), access, { ...reading, entry: name, file });
}
