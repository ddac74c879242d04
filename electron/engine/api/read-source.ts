import { openNamed } from "../formats/open-candidate.ts";
import type { Package } from "../formats/package.ts";
import { openSource } from "../sources/open.ts";
import type { Access } from "../sources/source.ts";
/** How to read a `<source>` of the command line. */
export interface SourceChoice {
  ref?: string;
  entry?: string;
  sourceId?: string;
  strict?: boolean;
}

export async function readSource(
  access: Access,
  text: string,
  { ref, strict, entry, sourceId }: SourceChoice,
): Promise<Package> {
  return openNamed(await openSource(text, access, ref), "", access, { strict, entry, sourceId });
}
