import { type Problem, refuseProblems } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Program } from "../../../../shared/program.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Snapshot, SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { checkModule } from "../../base/wasm/check.ts";

const MAX_BYTES = 16 * MIB;
const REBUILD = suggest("Correct the source or the manifest, and build it again.", "build");

function missing({ entry: file }: Program, snapshot: Snapshot): Problem {
  const leftOut = snapshot.leftOut.find(({ path }) => file.startsWith(`${path}/`));
  if (leftOut !== undefined) {
    const message = `The entrypoint is in ${leftOut.path}, which is left out of a package.`;
    const fix = "Copy it beside the manifest, and name the copy as the entrypoint.";
    throw refuseProblems("invalid-package", [{ file, message, fix }]);
  }
  const twin = [...snapshot.files.keys()].find((path) => foldName(path) === foldName(file));
  if (twin !== undefined) {
    const message = `The package has ${twin}, which differs by letter case.`;
    throw refuseProblems("invalid-package", [{ file, message, fix: "Rename it." }]);
  }
  return {
    file,
    message: "The plugin is not built yet, so it cannot be imported or enabled.",
    fix: suggest("Get a release that includes this file, or build it in its folder.", "build"),
  };
}

function checkSize({ path: file, bytes }: SnapshotFile): void {
  if (bytes.length === 0) {
    throw refuseProblems("invalid-package", [{ file, message: "It is empty.", fix: REBUILD }]);
  }
  if (bytes.length > MAX_BYTES) {
    const message = `It is larger than ${byteSize(MAX_BYTES)}, the limit of an entrypoint.`;
    throw refuseProblems("limit-exceeded", [{ file, message, fix: "Build it for release." }]);
  }
}

/** Refuses a program that could not start, and runs none of it. Says so if it is yet to be built. */
export function checkArtifact(
  program: Program,
  handlers: string[],
  snapshot: Snapshot,
): Problem | undefined {
  const artifact = snapshot.files.get(program.entry);
  if (artifact === undefined) {
    return missing(program, snapshot);
  }
  checkSize(artifact);
  if (program.type !== "wasm") {
    requireText(artifact);
    return undefined;
  }
  const exports = [...new Set(["init", "shutdown", ...handlers])];
  const faults = checkModule(artifact.bytes, program, exports);
  if (faults.length > 0) {
    const problems = faults.map((message) => ({ file: artifact.path, message, fix: REBUILD }));
    throw refuseProblems("invalid-package", problems);
  }
  return undefined;
}
