import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFolder, snapshotOf } from "../../../testing/scratch.ts";
import { diffFile, diffText } from "../../review/diff.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { BLOCK_BYTES, bytesIn } from "./blocks.ts";
import { lineEndingsOnly } from "./line-endings.ts";
import { takeForComparing } from "./on-disk.ts";
import { DEFAULT_PROFILE, MIB } from "./profile.ts";

const LINES = Array.from({ length: 20_000 }, (_, index) => `第 ${index} 步: read the change.\n`);
/** Each block ends between the two characters of a line ending. */
const CUT_ENDINGS = `\n${"x".repeat(BLOCK_BYTES - 2)}\r`;
const FILES = { "notes.md": LINES.join(""), empty: "", large: Buffer.alloc(16 * MIB, CUT_ENDINGS) };

async function leftOnDisk() {
  const folder = packageFolder("notes", FILES);
  const snapshot = await takeForComparing(folderTree(folder), DEFAULT_PROFILE);
  return { folder, snapshot, notes: snapshot.files.get("notes.md") };
}

test("a package that is left on disk has the digest and the bytes of one that is held", async () => {
  const { snapshot, notes } = await leftOnDisk();
  expect(snapshot.digest).toBe(snapshotOf(FILES).digest);
  expect(Buffer.from(notes.bytes).toString()).toBe(FILES["notes.md"]);
  const edge = [BLOCK_BYTES - 5, BLOCK_BYTES + 5];
  expect(bytesIn(notes, ...edge)).toEqual(Buffer.from(FILES["notes.md"]).subarray(...edge));

  const large = FILES.large.toString().replaceAll("\r\n", "\n");
  expect(lineEndingsOnly(snapshot, snapshotOf({ ...FILES, large }))).toBe(true);
  expect(lineEndingsOnly(snapshot, snapshotOf({ ...FILES, large: `${large}x` }))).toBe(false);
});

test("bytes that changed after they were hashed are never shown", async () => {
  const { folder, notes } = await leftOnDisk();
  writeFileSync(join(folder, "notes.md"), FILES["notes.md"].replace("19999", "19990"));
  expect(() => notes.bytes).toThrow("notes.md changed while it was being read.");
});

test("passing over what two versions share leaves the diff as it is", async () => {
  const { notes } = await leftOnDisk();
  for (const lines of [
    LINES.with(0, "First\n"),
    LINES.with(12_345, "Edited\n"),
    LINES.toSpliced(7_000, 2).toSpliced(15_000, 0, "Added\n"),
    LINES.slice(0, -1),
    [...LINES, "Last"],
  ]) {
    const text = lines.join("");
    const diff = diffFile(notes, { bytes: Buffer.from(text) });
    expect(diff).toEqual({ type: "text", hunks: diffText(FILES["notes.md"], text) });
  }
});
