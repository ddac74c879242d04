import { openPackage, type Package } from "../../formats/package.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import type { DeclaredModule } from "./declared.ts";

/** Reads a package that has just been fetched with the options that it will run with. */
export async function withDeclaredOptions(
  opened: Package,
  declared: DeclaredModule | undefined,
): Promise<Package> {
  if (declared === undefined) {
    return opened;
  }
  const { options, optionsById } = declared;
  const { id, kind, placement } = opened.extension;
  const reading = { kind, placement: { ...placement, options, optionsById } };
  const { extension } = await openPackage(snapshotTree(id, opened.snapshot), reading);
  const { program, boundaries } = extension;
  return { ...opened, extension: { ...opened.extension, program, boundaries } };
}
