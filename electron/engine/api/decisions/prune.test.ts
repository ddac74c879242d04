import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeClutter } from "../../../../shared/clutter.ts";
import { install, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { listCache, writeCache } from "../../sources/cache.ts";
import { ledgerPath } from "../../state/ledger.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import { disableExtensions } from "../disable.ts";
import { findClutter, prune } from "./prune.ts";
import { removeExtensions } from "./remove.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

test("a sealed copy goes only when no workspace has approved it", async () => {
  const [one, other] = [scratchWorkspace(), scratchWorkspace()];
  for (const name of ["shared", "off", "gone"]) {
    await install(one, skillFolder(name));
  }
  await install(other, skillFolder("shared"));
  await disableExtensions(one, ["off"]);
  await removeExtensions(one, ["shared", "gone"]);

  const deleted = await prune(one, findClutter(one.home, 0));

  expect(deleted).toMatchObject({ sealedCopies: [expect.any(String)], trash: [{}, {}] });
  expect(readdirSync(join(one.home, "store"))).toHaveLength(2);
  expect(readTrash(one)).toEqual([]);
});

test("only old trash goes, and nothing that was approved again since it was shown", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("old"));
  await install(workspace, skillFolder("new"));
  await removeExtensions(workspace, ["old"]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * DAY_MS });
  onTestFinished(() => void vi.useRealTimers());
  await removeExtensions(workspace, ["new"]);
  const shown = findClutter(workspace.home, 30);
  await install(workspace, skillFolder("old"));

  const deleted = await prune(workspace, shown);

  expect([shown.sealedCopies.length, deleted.sealedCopies.length]).toEqual([1, 0]);
  expect(readTrash(workspace).map(({ note }) => note.id)).toEqual(["new"]);
});

test("old downloads go, and recent ones stay", async () => {
  const workspace = scratchWorkspace();
  writeCache("npm/old", "Old.");
  writeCache("npm/new", "New.");
  const then = new Date(Date.now() - 31 * DAY_MS);
  utimesSync(join(workspace.home, "cache/npm/old"), then, then);

  const deleted = await prune(workspace, findClutter(workspace.home, 30));

  expect(describeClutter(deleted)).toBe("1 old downloaded file");
  expect(listCache("npm")).toEqual(["new"]);
});

test("a ledger that cannot be read keeps every copy", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  writeFileSync(ledgerPath(workspace), "{");

  expect(() => findClutter(workspace.home, 0)).toThrow("ledger.json is cut short");
});
