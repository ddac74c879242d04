import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { IS_POSIX } from "../../testing/systems.ts";
import {
  install,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../testing/workspace.ts";
import { journalPath } from "../state/journal/files.ts";
import { readTrash } from "../state/workspace/trash.ts";
import { removeExtensions } from "./decisions/remove.ts";
import { restoreApproved } from "./restore.ts";
import { recoverFromTrash } from "./trash.ts";

const OTHER_DISK = "/dev/shm";
const hasOtherDisk = existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev;

async function removeAndRecover() {
  const workspace = scratchWorkspace();
  const folder = join(workspace.root, (await install(workspace, skillFolder("tidy"))).location);
  writeFiles(folder, { ".git/HEAD": "mine" });
  symlinkSync("../nowhere", join(folder, "link"));

  await removeExtensions(workspace, ["tidy"]);
  expect(readdirSync(join(folder, ".."))).toEqual([]);
  expect(await statuses(workspace)).toEqual({});

  await recoverFromTrash(workspace, "tidy");
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
  expect(readFileSync(join(folder, ".git/HEAD"), "utf8")).toBe("mine");
  expect(readlinkSync(join(folder, "link"))).toBe("../nowhere");
  expect(readTrash(workspace)).toEqual([]);
}

test("removal keeps the whole folder, and undoing it brings that back", removeAndRecover);

test("the same holds with the trash on another disk", async ({ skip }) => {
  skip(!hasOtherDisk, "There is no second file system here.");
  const home = mkdtempSync(join(OTHER_DISK, "plugseal-test-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  vi.stubEnv("PLUGSEAL_HOME", home);
  await removeAndRecover();
});

test("undo never overwrites a newcomer", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  await removeExtensions(workspace, ["tidy"]);
  await install(workspace, skillFolder("tidy", { newer: "" }));
  expect((await refusal(recoverFromTrash(workspace, "tidy"))).code).toBe("name-taken");
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
});

test("a removal that cannot be journalled is taken back", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  rmSync(journalPath(workspace.home));
  writeFiles(journalPath(workspace.home), {});
  await expect(removeExtensions(workspace, ["tidy"])).rejects.toThrow(/EISDIR/);
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
  expect(readTrash(workspace)).toEqual([]);
});

test("restore puts the approved bytes back, and keeps the edit in the trash", async () => {
  const workspace = scratchWorkspace();
  const folder = join(workspace.root, (await install(workspace, skillFolder("tidy"))).location);
  writeFiles(folder, { "mine.txt": "an hour's work" });
  await restoreApproved(workspace, "tidy");
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
  expect(readFileSync(join(readTrash(workspace)[0]!.files, "mine.txt"), "utf8")).toBe(
    "an hour's work",
  );

  rmSync(join(workspace.root, ".codeagent"), { recursive: true });
  await restoreApproved(workspace, "tidy");
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
});

test("restore without a sealed copy leaves the files alone", async () => {
  const workspace = scratchWorkspace();
  const folder = join(workspace.root, (await install(workspace, skillFolder("tidy"))).location);
  writeFiles(folder, { "mine.txt": "" });
  rmSync(join(workspace.home, "store"), { recursive: true });
  expect((await refusal(restoreApproved(workspace, "tidy"))).code).toBe("no-sealed-copy");
  expect(existsSync(join(folder, "mine.txt"))).toBe(true);
});

test("restore also undoes what lies outside the digest", async () => {
  const workspace = scratchWorkspace();
  const source = skillFolder("tidy", { "run.sh": "" });
  chmodSync(join(source, "run.sh"), 0o755);
  const folder = join(workspace.root, (await install(workspace, source)).location);
  chmodSync(join(folder, "run.sh"), 0o644);
  await restoreApproved(workspace, "tidy");
  expect(statSync(join(folder, "run.sh")).mode & 0o100).toBe(IS_POSIX ? 0o100 : 0);
  writeFiles(folder, { "node_modules/x.js": "" });
  await restoreApproved(workspace, "tidy");
  expect(readdirSync(folder).sort()).toEqual(["SKILL.md", "run.sh"]);
});
