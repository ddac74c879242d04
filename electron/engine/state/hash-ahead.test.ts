import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../testing/scratch.ts";
import { hashAhead, isIntactForStart } from "./hash-ahead.ts";
import { sealTree, treePath } from "./package-trees.ts";

async function sealedTree() {
  const home = scratchFolder();
  const file = { path: "a.js", bytes: Buffer.from("one"), executable: false };
  const seal = { digest: await sealTree(home, [file]) };
  const path = join(treePath(home, seal), file.path);
  chmodSync(path, 0o644);
  return {
    damage: () => writeFileSync(path, "two"),
    mayStart: () => isIntactForStart(home, seal),
    ahead: () => hashAhead(home, seal),
  };
}

afterEach(() => {
  vi.useRealTimers();
});

test("damage that the thread finds stops the start", async () => {
  const { ahead, damage, mayStart } = await sealedTree();
  await ahead();
  expect(await mayStart()).toBe(true);
  damage();
  await ahead();
  expect(await mayStart()).toBe(false);
});

test.each([
  [0, true],
  [1000, false],
])("a result that is %i ms old counts for one start: %s", async (age, counts) => {
  const { ahead, damage, mayStart } = await sealedTree();
  await ahead();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + age });
  damage();
  expect([await mayStart(), await mayStart()]).toEqual([counts, false]);
});
