import { expect, test } from "vitest";
import { isSameFolder, isUnreplaced } from "./identity.ts";

const FOLDER = { device: "1", inode: "7", born: "100" };
const UNDATED = { device: "1", inode: "7" };

test.each([
  ["the same folder", FOLDER, FOLDER, true, true],
  ["a later folder with its inode", FOLDER, { ...FOLDER, born: "200" }, false, false],
  ["a copy that kept the birth time", FOLDER, { ...FOLDER, inode: "8" }, false, false],
  ["a renumbered device, or a snapshot", FOLDER, { ...FOLDER, device: "2" }, true, false],
  ["a folder with no birth time", UNDATED, UNDATED, true, false],
])("%s, at its path and at another", (_name, before, now, atItsPath, atAnother) => {
  expect([isUnreplaced(before, now), isSameFolder(before, now)]).toEqual([atItsPath, atAnother]);
});
