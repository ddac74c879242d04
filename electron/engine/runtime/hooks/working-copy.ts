import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { replaceFile } from "../../base/files/replace-file.ts";
import { removeTree } from "../../base/files/staging.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import { hookCopiesPath, sealedPath } from "../../state/store.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";

/**
 * A folder with the sealed bytes, for commands to run from. They may write beside themselves, as
 * they can in an agent's own copy, and whatever they change of the approved files is put back.
 */
export function workingCopy({ workspace, id, folder, content, record }: Approved<Sealed>): string {
  const copies = join(hookCopiesPath(workspace), id);
  const copy = join(copies, basename(folder));
  mkdirSync(copy, { recursive: true, mode: 0o700 });
  const inUse = [record.approval, ...record.boundaries.map(({ earlier }) => earlier)].map(
    (approval) => approval && basename(sealedPath(workspace.home, approval)),
  );
  for (const other of readdirSync(copies).filter((name) => !inUse.includes(name))) {
    removeTree(join(copies, other));
  }
  const files = [...content.snapshot.files.values()];
  // Python would load a cache in place of the source beside it.
  const sources = files.filter(({ path }) => path.endsWith(".py"));
  for (const parent of new Set(sources.map(({ path }) => dirname(path)))) {
    removeTree(join(copy, parent, "__pycache__"));
  }
  for (const { path, bytes, executable } of files) {
    const target = join(copy, path);
    if (!ifPresent(() => readFileSync(target))?.equals(bytes)) {
      mkdirSync(dirname(target), { recursive: true });
      replaceFile(target, bytes, executable ? 0o700 : 0o600);
    }
  }
  return copy;
}
