import { expect, test } from "vitest";
import { packageFolder } from "../../../testing/scratch.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { DEFAULT_PROFILE, MIB } from "./profile.ts";
import { takeSnapshot } from "./take.ts";

function snapshotWith(data: Uint8Array) {
  return takeSnapshot(folderTree(packageFolder("large", { data })), DEFAULT_PROFILE);
}

test("a large file is held once, unless even its last byte differs", async () => {
  const data = Buffer.alloc(5 * MIB + 3, "notes");
  const first = await snapshotWith(data);
  const copy = await snapshotWith(data);
  const edited = await snapshotWith(data.fill("!", data.length - 1));

  expect(copy.files.get("data")!.bytes === first.files.get("data")!.bytes).toBe(true);
  expect(edited.digest).not.toBe(first.digest);
  expect(data.equals(edited.files.get("data")!.bytes)).toBe(true);
});
