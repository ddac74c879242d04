import type { Snapshot, SnapshotFile } from "../snapshot/snapshot.ts";

// Latin-1 maps each byte to one character, so nothing but the line endings is lost.
function withLineFeeds({ bytes }: SnapshotFile): string {
  return Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n");
}

/** Whether two different snapshots are what git's `autocrlf` makes of one commit. */
export function lineEndingsOnly(before: Snapshot, after: Snapshot): boolean {
  if (before.digest === after.digest || before.files.size !== after.files.size) {
    return false;
  }
  return [...after.files.values()].every((file) => {
    const old = before.files.get(file.path);
    if (old === undefined) {
      return false;
    }
    return old.sha256 === file.sha256 || withLineFeeds(old) === withLineFeeds(file);
  });
}
