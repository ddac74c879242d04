import type { Source } from "../sources/source.ts";
import { surroundingsOf } from "../sources/surroundings.ts";
import { openFromSource } from "./package.ts";
import type { OpenFolder, SourceVerdict } from "./source-verdict.ts";
import { FORMATS } from "./table.ts";

/** Undefined unless a format reads the source as a whole, and not as one package. */
export async function validateSource(
  source: Source,
  sourceId: string | undefined,
): Promise<SourceVerdict | undefined> {
  const surroundings = surroundingsOf(source);
  const open: OpenFolder = (folder, id) =>
    openFromSource(source, folder, { sourceId: id, surroundings });
  for (const format of FORMATS) {
    const verdict = await format.validateSource?.(source, sourceId, open);
    if (verdict !== undefined) {
      return verdict;
    }
  }
  return undefined;
}
