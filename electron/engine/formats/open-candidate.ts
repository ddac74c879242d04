import type { Candidate } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { openRemote } from "../sources/open.ts";
import type { Access, Source } from "../sources/source.ts";
import { locatePackage, nothingLocated } from "./locate.ts";
import { openFromSource, type Package } from "./package.ts";
import { packageRoot } from "./package-root.ts";

/** Opens what a marketplace entry points to in another repository. */
async function openElsewhere(address: string, access: Access): Promise<Package> {
  const source = await openRemote(address, access);
  const root = packageRoot(source.tree);
  const isPackage = (await locatePackage(root, "chosen")) !== undefined;
  if (!isPackage && nothingLocated(root, address).code === "not-found") {
    throw new Refusal(
      "not-found",
      `${address} has no plugin manifest, and Plugseal does not apply a marketplace entry's definition to another repository.`,
      `Scan ${address} in Remote sources, and choose from what it holds.`,
    );
  }
  return openFromSource(source, "");
}

function withNote(opened: Package, note: string | undefined): Package {
  if (note === undefined) {
    return opened;
  }
  const { extension } = opened;
  const fix = "Check that the contributions include what you need.";
  const warnings = [...extension.warnings, { file: extension.manifestPath, message: note, fix }];
  return { ...opened, extension: { ...extension, warnings } };
}

/** Opens the package that a scan of `scanned` listed. */
export async function openCandidate(
  scanned: Source,
  { path, entry, source, note, error }: Candidate,
  access: Access,
): Promise<Package> {
  if (error !== undefined) {
    throw Refusal.from(error);
  }
  const opened =
    source === undefined
      ? await openFromSource(scanned, path === "." ? "" : path, { entry })
      : await openElsewhere(source, access);
  return withNote(opened, note);
}
