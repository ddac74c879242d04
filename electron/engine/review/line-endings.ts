import type { Problem } from "../../../shared/failure.ts";
import type { Snapshot, SnapshotFile } from "../base/snapshot/snapshot.ts";
import { textOf } from "../base/snapshot/text.ts";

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

/** A package's own attributes override the ones that keep git from converting its files. */
export function conversionWarnings({ files }: Snapshot): Problem[] {
  return [...files.values()]
    .filter(({ path }) => /(^|\/)\.gitattributes$/.test(path))
    .filter(({ bytes }) => /[ \t](text\b|eol=)/.test(textOf(bytes) ?? ""))
    .map(({ path }) => ({
      file: path,
      message: "It lets git convert line endings, so a checkout may have another digest.",
      fix: "If you commit this extension, add `<its folder>/** -text` to .git/info/attributes.",
    }));
}
