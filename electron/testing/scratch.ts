import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createSnapshot, type Snapshot } from "../engine/base/snapshot/snapshot.ts";

export type Files = Record<string, string | Uint8Array>;

/** An empty folder that is deleted when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "plugseal-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A scratch folder of the given name that holds the given files. */
export function packageFolder(name: string, files: Files): string {
  return writeFiles(join(scratchFolder(), name), files);
}

export function snapshotOf(files: Files, executables: string[] = []): Snapshot {
  return createSnapshot(
    Object.entries(files).map(([path, content]) => ({
      path,
      bytes: Buffer.from(content),
      executable: executables.includes(path),
    })),
  );
}
