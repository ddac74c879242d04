import { expect, test } from "vitest";
import { recordsSeenFrom, recordsToStore } from "./worktree-records.ts";

const KEY = "plugin:kit";
const TREE = { id: "fix@1", isBare: false };

const record = (digest: string) => ({
  kind: "plugin",
  id: "kit",
  location: ".codeagent/plugins/kit",
  enabled: true,
  imported: { digest: "main" },
  approval: { digest },
  boundaries: [{ id: "hook:guard", hash: digest }],
});

const diverged = () => ({
  extensions: [record("main")],
  worktrees: { [TREE.id]: [record("branch")] },
});

/** What the project and the worktree see after a change in one of them. */
function after(stored, where, change) {
  const records = recordsSeenFrom(structuredClone(stored), where?.id);
  change(records.get(KEY), records);
  const next = recordsToStore(stored, records, where);
  return [undefined, TREE.id].map((id) => recordsSeenFrom(next, id).get(KEY));
}

test.each([undefined, TREE])("a revocation or a setting reaches every version (%j)", (where) => {
  const seen = after(diverged(), where, (kit) => {
    Object.assign(kit, { boundaries: [], ended: [{ id: "hook:guard", by: "revoke" }] });
    kit.settings = { colour: "red" };
  });
  expect(seen.map(({ approval }) => approval.digest)).toEqual(["main", "branch"]);
  for (const kit of seen) {
    expect(kit).toMatchObject({ enabled: true, boundaries: [], settings: { colour: "red" } });
  }
});

test("a removal from the project takes every version", () => {
  expect(after(diverged(), undefined, (_, all) => all.delete(KEY))).toEqual([undefined, undefined]);
});

test("other bytes that a worktree imports do not switch the project's off", () => {
  const seen = after({ extensions: [record("main")] }, TREE, (kit) =>
    Object.assign(kit, { imported: { digest: "locked" }, enabled: false }),
  );
  expect(seen.map(({ enabled }) => enabled)).toEqual([true, false]);
});

test("a worktree that returns to the project's bytes has the project's guards again", () => {
  const seen = after(diverged(), TREE, (kit) =>
    Object.assign(kit, { approval: { digest: "main" }, boundaries: [] }),
  );
  expect(seen).toEqual([record("main"), record("main")]);
});
