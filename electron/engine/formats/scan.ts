import type { Candidate } from "../../../shared/discovery.ts";
import type { Source } from "../sources/source.ts";
import { packageFailure } from "../sources/source-fault.ts";
import { surroundingsOf } from "../sources/surroundings.ts";
import { findCandidates } from "./candidates.ts";
import {
  assertBuilt,
  assertSignatureHolds,
  openFromSource,
  type SourceOptions,
} from "./package.ts";
import { displayPath, type Found } from "./survey.ts";

async function readCandidate(
  source: Source,
  found: Found,
  options: SourceOptions,
): Promise<Candidate> {
  const { folder, ...known } = found;
  const candidate = { path: displayPath(folder), ...known };
  if (source.remote || found.source !== undefined || found.error !== undefined) {
    return candidate;
  }
  try {
    const opened = await openFromSource(source, folder, { ...options, entry: found.entry });
    assertSignatureHolds(opened);
    assertBuilt(opened);
    const { name, description } = opened.extension;
    const { digest } = opened.snapshot;
    return { ...candidate, name, description: description || (found.description ?? ""), digest };
  } catch (error) {
    return { ...candidate, error: packageFailure(error) };
  }
}

/** A local scan reads each package, so that a candidate with a digest is one that can be imported. */
export async function scanSource(
  source: Source,
  strict: boolean,
  sourceId?: string,
): Promise<Candidate[]> {
  const options = { strict, sourceId, surroundings: surroundingsOf(source) };
  const candidates: Candidate[] = [];
  for (const found of await findCandidates(source.tree)) {
    candidates.push(await readCandidate(source, found, options));
  }
  return candidates;
}
