import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { installApproved, pluginWithFields, stubVaultKey } from "../../testing/credentials.ts";
import { newReviewer } from "../../testing/reviewer.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { refusal, scratchWorkspace, statuses } from "../../testing/workspace.ts";
import { openWorkspace, type Workspace } from "../base/workspace.ts";
import { dataPath } from "../state/data-path.ts";
import { readLedger } from "../state/ledger.ts";
import { readVault } from "../state/vault/vault-file.ts";
import { readTrash } from "../state/workspace/trash.ts";
import { approvedExtension, approvedServer } from "../trust/approved.ts";
import { credentialsFor } from "../trust/credentials.ts";
import { SlotIndex } from "../trust/find.ts";
import { setCredential } from "./credentials.ts";
import { findClutter, prune } from "./decisions/prune.ts";
import { removeExtensions } from "./decisions/remove.ts";
import { enableReviewed, trustReviewer } from "./decisions/reviewed.ts";
import { disableExtensions } from "./disable.ts";
import { writeLockfile } from "./lock.ts";
import { reviewedSet } from "./reviewed-set.ts";
import { revokeReviewer } from "./reviewers.ts";
import { transact } from "./transact.ts";
import { recoverFromTrash } from "./trash.ts";

const SECRET = "s3cret-value";
const recordOf = (workspace: Workspace) => readLedger(workspace).records.get("plugin:notes")!;
const remove = (workspace: Workspace) => removeExtensions(workspace, ["notes"]);
const recover = async (workspace: Workspace) => (await recoverFromTrash(workspace, "notes"))[0];

async function inUse() {
  stubVaultKey();
  const workspace = scratchWorkspace();
  await installApproved(workspace, pluginWithFields());
  await setCredential(workspace, "notes", "tracker", "TOKEN", SECRET);
  await transact(workspace, async ({ ledger, journal }) => {
    ledger.records.get("plugin:notes")!.settings = { region: "eu" };
    journal.push({ kind: "setting-changed", detail: {} });
  });
  return workspace;
}

function filesWith(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .filter((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").includes(text));
}

test("undoing a removal gives everything back, also after a prune", async () => {
  const workspace = await inUse();
  await writeLockfile(workspace);
  const lockfile = join(workspace.root, "plugseal.lock.json");
  const teammates = JSON.parse(readFileSync(lockfile, "utf8"));
  teammates.extensions["plugin:notes"].origin = { type: "bundled", id: "notes" };
  writeFileSync(lockfile, JSON.stringify(teammates));
  const data = dataPath({ workspace, id: "notes" });
  mkdirSync(data, { recursive: true });
  writeFiles(data, { "db.txt": "rows" });
  const before = recordOf(workspace);

  await remove(workspace);
  expect(readVault(workspace)).toEqual([]);
  expect(filesWith(workspace.home, SECRET)).toEqual([]);
  await prune(workspace, findClutter(workspace.home, 30));
  expect(await recover(workspace)).toMatchObject({ status: "enabled" });

  expect(recordOf(workspace)).toEqual(before);
  expect(JSON.parse(readFileSync(lockfile, "utf8"))).toEqual(teammates);
  expect(readFileSync(join(data, "db.txt"), "utf8")).toBe("rows");
  const slot = new SlotIndex(workspace, readLedger(workspace)).require("notes");
  const server = approvedServer(await approvedExtension(workspace, slot), "tracker");
  expect(await credentialsFor(server)).toEqual({ TOKEN: SECRET });
});

test("it does so after the project has moved", async () => {
  const before = await inUse();
  await remove(before);
  const root = join(scratchFolder(), "moved");
  renameSync(before.root, root);
  const workspace = openWorkspace(root);
  expect(await recover(workspace)).toMatchObject({ status: "enabled" });
  const slot = new SlotIndex(workspace, readLedger(workspace)).require("notes");
  const server = approvedServer(await approvedExtension(workspace, slot), "tracker");
  expect(await credentialsFor(server)).toEqual({ TOKEN: SECRET });
});

test("what was disabled or changed comes back so", async () => {
  const workspace = await inUse();
  writeFiles(join(workspace.root, recordOf(workspace).location), { "server.mjs": "// Pulled." });
  await remove(workspace);
  expect(await recover(workspace)).toMatchObject({ status: "changed" });
  await disableExtensions(workspace, ["notes"]);
  await remove(workspace);
  expect(await recover(workspace)).toMatchObject({ status: "disabled" });
  expect(readVault(workspace)).toHaveLength(1);
});

test("emptying the trash takes the secrets", async () => {
  const workspace = await inUse();
  const [{ encrypted }] = readVault(workspace);
  await remove(workspace);
  expect(filesWith(workspace.home, encrypted)).toHaveLength(1);
  await prune(workspace, findClutter(workspace.home, 0));
  expect(filesWith(workspace.home, encrypted)).toEqual([]);
});

test("another workspace, other bytes and a newcomer of that name get nothing", async () => {
  const workspace = await inUse();
  await remove(workspace);
  const [{ entry, files }] = readTrash(workspace);
  expect((await refusal(recoverFromTrash(scratchWorkspace(), entry))).code).toBe("not-found");
  await installApproved(workspace, pluginWithFields({ version: "2.0.0" }));
  expect(readVault(workspace)).toEqual([]);
  await remove(workspace);

  writeFiles(files, { "server.mjs": "// Swapped." });
  expect(await recoverFromTrash(workspace, entry)).toMatchObject([{ status: "disabled" }]);
  expect(readVault(workspace)).toEqual([]);
  expect(recordOf(workspace)).not.toHaveProperty("approval");
});

test("values under a key that was replaced do not lock the vault", async () => {
  const workspace = await inUse();
  await remove(workspace);
  stubVaultKey();
  await installApproved(workspace, pluginWithFields({ id: "other" }));
  await setCredential(workspace, "other", "wiki", "TOKEN", "newer");
  await recover(workspace);
  await setCredential(workspace, "notes", "tracker", "TOKEN", SECRET);
  expect(readVault(workspace)).toHaveLength(2);
});

test.each(["policy", "revoked reviewer", "withdrawn review"])(
  "an approval does not come back against a %s",
  async (cause) => {
    const workspace = await inUse();
    const reviewer = newReviewer();
    const { fingerprint } = reviewer;
    await reviewer.sign(workspace, "notes", { boundaries: ["mcp:tracker"] });
    await trustReviewer(workspace, fingerprint);
    const { hash } = await reviewedSet(workspace, fingerprint);
    await enableReviewed(workspace, fingerprint, { hash, publishers: [] });
    await remove(workspace);
    if (cause === "policy") {
      const policy = { "policy.json": '{ "allowed_sources": [] }' };
      vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", writeFiles(scratchFolder(), policy));
    } else if (cause === "revoked reviewer") {
      await revokeReviewer(workspace, fingerprint);
    } else {
      await reviewer.withdraw(workspace, "notes");
    }
    await recover(workspace);
    expect(recordOf(workspace)).toMatchObject({ enabled: false, boundaries: [] });
    expect(readVault(workspace)).toHaveLength(1);
  },
);

test("what version 1 removed comes back disabled", async () => {
  const workspace = await inUse();
  await remove(workspace);
  rmSync(join(readTrash(workspace)[0].folder, "removed.json"));
  await recover(workspace);
  expect(await statuses(workspace)).toEqual({ notes: "disabled" });
});
