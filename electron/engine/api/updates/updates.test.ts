import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MINIMAL } from "../../../testing/plugin.ts";
import { packageFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../../testing/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { readLedger } from "../../state/ledger.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import { SlotIndex } from "../../trust/find.ts";
import { listExtensions } from "../../trust/list.ts";
import type { OpenReview } from "../../trust/review.ts";
import { newAccess } from "../access.ts";
import { importPackage } from "../decisions/import.ts";
import { applyUpdate } from "../decisions/update.ts";
import { disableExtensions } from "../disable.ts";
import { reviewedDiff } from "../review.ts";
import { previousVersion } from "./incoming.ts";
import { checkForUpdates } from "./outdated.ts";
import { reviewUpdate } from "./review-update.ts";

async function installed(source = skillFolder("tidy", { "a.md": "one\n" })) {
  const workspace = scratchWorkspace();
  const row = await install(workspace, source);
  const slot = () => new SlotIndex(workspace, readLedger(workspace)).require(row.id);
  return {
    workspace,
    source,
    slot,
    digest: row.digest,
    folder: join(workspace.root, row.location),
    check: async () => (await checkForUpdates(workspace, newAccess()))[0],
    review: async (incoming?: Package) =>
      reviewUpdate(workspace, readLedger(workspace), slot(), incoming ?? (await open(source))),
    apply: (shown: OpenReview, force = false, digest = shown.review.digest) =>
      applyUpdate(workspace, shown, {
        consent: { digest, boundaries: [], publishers: [] },
        replaceEdits: force,
      }),
  };
}

test("the old version serves until the update is approved, and can be rolled back to", async () => {
  const { workspace, source, slot, digest, check, review, apply } = await installed();
  expect(await check()).toMatchObject({ status: "current" });
  writeFiles(source, { "a.md": "two\n" });
  const shown = await review();
  expect(await check()).toMatchObject({ status: "outdated", latestDigest: shown.review.digest });
  expect(shown.review.changes?.files).toEqual([{ path: "a.md", change: "modified" }]);
  expect((await refusal(apply(shown, false, digest!))).code).toBe("digest-mismatch");
  expect(await listExtensions(workspace)).toMatchObject([{ status: "enabled", digest }]);

  await apply(shown);
  expect(await listExtensions(workspace)).toMatchObject([
    { status: "enabled", digest: shown.review.digest, previousDigest: digest },
  ]);
  expect(await check()).toMatchObject({ status: "current" });

  await apply(await review(await previousVersion(workspace, slot())));
  expect(await listExtensions(workspace)).toMatchObject([{ status: "enabled", digest }]);
  expect(await check()).toMatchObject({ status: "outdated" });
});

test("a change to another entry of the marketplace is no update", async () => {
  const hooks = (command: string) => ({ Stop: [{ hooks: [{ type: "command", command }] }] });
  const mine = { name: "mine", source: "./mine", hooks: hooks("notify") };
  const other = { name: "other", source: "./other" };
  const source = packageFolder("market", { "mine/notes.md": "One." });
  const publish = (plugins: object[], files = {}) =>
    writeFiles(source, {
      ".claude-plugin/marketplace.json": JSON.stringify({ plugins }, null, 2),
      ...files,
    });
  const workspace = scratchWorkspace();
  await importPackage(workspace, await open(publish([mine]), { entry: "mine" }));
  async function statusAfter(plugins: object[], files = {}) {
    publish(plugins, files);
    return (await checkForUpdates(workspace, newAccess()))[0]?.status;
  }

  expect(await statusAfter([other, mine])).toBe("current");
  expect(await statusAfter([other, { ...mine, version: "2" }])).toBe("outdated");
  expect(await statusAfter([other, { ...mine, hooks: hooks("notify -a") }])).toBe("outdated");
  expect(await statusAfter([other, mine], { "mine/notes.md": "Two." })).toBe("outdated");
});

test("local edits stop an update, are shown against it, and are kept", async () => {
  const { workspace, source, folder, review, apply } = await installed();
  writeFiles(source, { "a.md": "theirs\n" });
  writeFiles(folder, { "a.md": "mine\n" });
  const shown = await review();
  expect(JSON.stringify(reviewedDiff(shown, "a.md"))).toMatch(/one.*theirs/);
  expect(JSON.stringify(reviewedDiff(shown, "a.md", "installed"))).toMatch(/mine.*theirs/);
  expect((await refusal(apply(shown))).code).toBe("local-edits");
  expect(readFileSync(join(folder, "a.md"), "utf8")).toBe("mine\n");

  await apply(shown, true);
  expect(readFileSync(join(readTrash(workspace)[0]!.files, "a.md"), "utf8")).toBe("mine\n");
});

test("an edit made during the review is noticed", async () => {
  const { source, folder, review, apply } = await installed();
  writeFiles(source, { "a.md": "two\n" });
  const shown = await review();
  writeFiles(folder, { "late.md": "" });
  expect((await refusal(apply(shown, true))).code).toBe("source-changed");
});

test("an update keeps the id and the switch, and takes the new origin", async () => {
  const { workspace, slot, review, apply } = await installed();
  await disableExtensions(workspace, ["tidy"]);
  const moved = skillFolder("renamed");
  await apply(await review(await open(moved)));
  expect(await statuses(workspace)).toEqual({ tidy: "disabled" });
  expect(slot().record?.origin).toEqual({ type: "path", path: moved });
});

test("another plugin cannot pass as an update", async () => {
  const folderOf = (id: string) =>
    packageFolder(id, { "plugin.json": JSON.stringify({ ...MINIMAL, id }) });
  const { review } = await installed(folderOf("notes"));
  expect((await refusal(review(await open(folderOf("other"))))).code).toBe("invalid-package");
  expect((await refusal(review(await open(skillFolder("notes"))))).code).toBe("invalid-package");
});

test("an origin that is gone, claimed falsely or absent is never up to date", async () => {
  const { workspace, source } = await installed();
  rmSync(source, { recursive: true });
  writeFiles(join(workspace.root, ".codeagent/skills"), {
    "by-hand/SKILL.md": skillText("by-hand"),
    "claimed/SKILL.md": skillText("claimed"),
    "claimed/.codeagent-source.json": JSON.stringify({ repository: "../../etc" }),
  });
  expect(await checkForUpdates(workspace, newAccess())).toMatchObject([
    { id: "by-hand", status: "no-origin" },
    { id: "claimed", status: "unknown", error: { code: "invalid-source" } },
    { id: "tidy", status: "unknown", error: { code: "not-found" } },
  ]);
});

test("a skill whose source gains a plugin's manifest is updated as a skill", async () => {
  const { workspace, source, check, review, apply } = await installed();
  writeFiles(source, { ".claude-plugin/plugin.json": '{ "name": "kit" }' });
  expect((await open(source)).extension).toMatchObject({ kind: "plugin", id: "kit" });
  expect(await check()).toMatchObject({ status: "outdated" });
  await apply(await review());
  expect(await listExtensions(workspace)).toMatchObject([
    { kind: "skill", id: "tidy", status: "enabled" },
  ]);
});
