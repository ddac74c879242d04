import type { Extension } from "../../../../shared/extension.ts";
import type { Failure } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { assertSignatureHolds, openFromSource, type Package } from "../../formats/package.ts";
import type { OpenFolder, PackageVerdict, SourceVerdict } from "../../formats/source-verdict.ts";
import { FORMATS, formatById } from "../../formats/table.ts";
import { openPath } from "../../sources/open.ts";
import type { Source } from "../../sources/source.ts";
import { surroundingsOf } from "../../sources/surroundings.ts";
import type { SourceChoice } from "../read-source.ts";

export type { PackageVerdict, SourceVerdict };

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

export type Validation =
  | { type: "source"; verdict: SourceVerdict }
  | { type: "valid"; extension: Extension; label: string; digest: string; files: string[] }
  | { type: "invalid"; error: Failure; signature?: Extension["signature"] };

/** Checks a package, or a source that its format reads as a whole. It runs nothing. */
export async function validatePath(
  path: string,
  { strict, sourceId }: SourceChoice,
): Promise<Validation> {
  let opened: Package | undefined;
  try {
    const source = await openPath(path);
    const verdict = await validateSource(source, sourceId);
    if (verdict !== undefined) {
      return { type: "source", verdict };
    }
    opened = await openFromSource(source, "", { strict, sourceId, inPlace: true });
    assertSignatureHolds(opened);
    const { extension, snapshot } = opened;
    const { label } = formatById(extension.format);
    return {
      type: "valid",
      extension,
      label,
      digest: snapshot.digest,
      files: [...snapshot.files.keys()],
    };
  } catch (error) {
    return {
      type: "invalid",
      error: expectedFailure(error),
      signature: opened?.extension.signature,
    };
  }
}
