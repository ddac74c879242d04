import { mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { create } from "tar";
import type { Extension } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Packed } from "../../../../shared/ipc-results.ts";
import type { LeftOut } from "../../../../shared/review.ts";
import { isInside } from "../../base/files/inside.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { rename } from "../../base/files/retry.ts";
import { withStaged } from "../../base/files/staging.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { assertBuilt, assertSignatureHolds, readCaptured } from "../../formats/package.ts";
import { refusePackagedKeys } from "../../formats/packaged-keys.ts";
import { refusePrivateFiles } from "./private-files.ts";
import { openProject, type Project } from "./project.ts";
import { withTemporaryFolder } from "./temporary.ts";

const SUFFIX = ".tar.gz";

export interface PackedArchive extends Packed {
  id: string;
  version?: string;
  /** Of the archive. */
  bytes: number;
  leftOut: LeftOut[];
}

/** A version is the author's text, so only a plain one goes into a file name. */
function defaultName({ id, version = "" }: Extension): string {
  return /^[\w.+-]{1,40}$/.test(version) ? `${id}-${version}${SUFFIX}` : `${id}${SUFFIX}`;
}

function checkDestination(folder: string, archive: string): void {
  if (!archive.toLowerCase().endsWith(SUFFIX)) {
    const message = `The archive's name must end in ${SUFFIX}, and ${basename(archive)} does not.`;
    throw new Refusal("usage", message, `Name a file, such as plugin${SUFFIX}.`);
  }
  if (isInside(folder, archive)) {
    const message = "The archive would lie inside the package, and so ship in the next one.";
    throw new Refusal("usage", message, "Write it somewhere outside that folder.");
  }
}

function assertSelfContained({ format, folderName }: Project): void {
  if (format.isPartOfSource) {
    const message = `${folderName} is a ${format.label}, which is shared with its whole source and has no archive of its own.`;
    const hint = suggest("Share it through git or npm. Check the source first.", "validate");
    throw new Refusal("unsupported-format", message, hint);
  }
}

/** From the snapshot and not from the disk, so that what was checked is what ships. */
function archiveOf(id: string, snapshot: Snapshot): Promise<Buffer> {
  return withTemporaryFolder((cwd) =>
    withStaged(cwd, snapshot, "writable", async (staged) => {
      rename(staged, join(cwd, id));
      const paths = [...snapshot.files.keys()].map((path) => `${id}/${path}`);
      // No owner and no time, so that the same files make the same archive.
      return create({ cwd, gzip: true, portable: true, noMtime: true }, paths).concat();
    }),
  );
}

/** Validates a package and writes its archive, by default beside its folder. Uploads nothing. */
export async function packArchive(path: string, output?: string): Promise<PackedArchive> {
  const project = await openProject(path);
  const { folder, folderName } = project;
  assertSelfContained(project);
  const opened = await readCaptured(project, { folderName, inPlace: true });
  const { extension, snapshot } = opened;
  assertSignatureHolds(opened);
  assertBuilt(opened);
  refusePackagedKeys(snapshot);
  refusePrivateFiles(folder, snapshot);

  const archive = resolve(output ?? join(dirname(folder), defaultName(extension)));
  checkDestination(folder, archive);
  mkdirSync(dirname(archive), { recursive: true });
  checkDestination(folder, join(realpathSync.native(dirname(archive)), basename(archive)));
  const bytes = await archiveOf(extension.id, snapshot);
  replaceFile(archive, bytes);
  return {
    id: extension.id,
    version: extension.version,
    archive,
    bytes: bytes.length,
    digest: snapshot.digest,
    files: [...snapshot.files.keys()],
    leftOut: [...snapshot.leftOut],
  };
}
