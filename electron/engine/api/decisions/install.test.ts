import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { answeringWat, type CortexPackage, cortexFolder } from "../../../testing/cortex.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  contextIn,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../../testing/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { readJournal } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import type { Consent } from "../../trust/approve.ts";
import { SlotIndex } from "../../trust/find.ts";
import { admit } from "../../trust/policy/admission.ts";
import { reviewPackage } from "../../trust/review.ts";
import { previousVersion } from "../updates/incoming.ts";
import { nativeCodeInService } from "./approve.ts";
import { enableExtensions } from "./enable.ts";
import { planInstall } from "./install.ts";

const OTHER_CODE = { wat: answeringWat({ cmd_sum: { data: 8 } }) };
const OTHER_HASH = "0".repeat(64);

async function offered(options: CortexPackage = {}) {
  return open(await cortexFolder(options));
}

function hashOf(opened: Package) {
  return opened.extension.surface!.hash;
}

function consentTo(opened: Package, more: Partial<Consent> = {}) {
  return { digest: opened.snapshot.digest, boundaries: [], publishers: [], ...more };
}

function setUp() {
  const workspace = scratchWorkspace();
  const plan = (opened: Package) =>
    planInstall(contextIn(workspace), { source: "", force: true }, opened);
  return {
    workspace,
    slot: () => new SlotIndex(workspace, readLedger(workspace)).require("tally"),
    journal: async () => (await readJournal(workspace.home, () => true, 100)).events,
    byHash: async (opened: Package, hash = hashOf(opened)) =>
      (await plan(opened)).carryOut({ commandHash: hash }),
    byDigest: async (opened: Package, more: Partial<Consent> = {}, commandHash?: string) =>
      (await plan(opened)).carryOut({ consent: consentTo(opened, more), commandHash }),
  };
}

test("a command hash, in either case, imports and approves nothing", async () => {
  const { workspace, slot, journal, byHash } = setUp();
  const opened = await offered({ top: 'permissions = ["notifications"]' });
  await byHash(opened, hashOf(opened).toUpperCase());

  expect(await statuses(workspace)).toEqual({ tally: "disabled" });
  expect(slot().record?.approval).toBeUndefined();
  expect(await journal()).toMatchObject([
    {
      kind: "commands-accepted",
      detail: { acceptedHash: hashOf(opened), scopes: "notifications", policy: "host_default" },
    },
    { kind: "imported" },
  ]);
});

test("a wrong pin leaves the installed copy, its approval and the trash as they were", async () => {
  const { workspace, slot, journal, byHash, byDigest } = setUp();
  await byDigest(await offered());
  const before = { slot: slot(), journal: await journal() };
  const newer = await offered({ version: "0.3.0" });
  const hash = hashOf(newer);

  for (const malformed of ["", hash.slice(1), `${hash}0`, `${hash}\n`, `g${hash.slice(1)}`]) {
    expect((await refusal(byHash(newer, malformed))).message).toBe(
      "Accept-command hash must be a 64-character SHA-256 value from --json.",
    );
  }
  expect((await refusal(byHash(newer, OTHER_HASH))).message).toBe(
    "Command hash mismatch. Manifest may have changed. Re-run with --json and accept the new hash.",
  );
  // Neither pin makes up for the other.
  expect((await refusal(byDigest(newer, {}, OTHER_HASH))).code).toBe("command-mismatch");
  const wrongDigest = { digest: OTHER_HASH };
  expect((await refusal(byDigest(newer, wrongDigest, hash))).code).toBe("digest-mismatch");
  const unforced = await planInstall(contextIn(workspace), { source: "" }, newer);
  expect((await refusal(unforced.show())).message).toBe("Plugin already installed; use --force");

  expect({ slot: slot(), journal: await journal() }).toEqual(before);
  expect(await statuses(workspace)).toEqual({ tally: "enabled" });
  expect(readTrash(workspace)).toEqual([]);
});

test("other code under the same command hash does not inherit the approval", async () => {
  const { workspace, slot, byHash, byDigest } = setUp();
  const [first, second] = [await offered(), await offered(OTHER_CODE)];
  expect(hashOf(second)).toBe(hashOf(first));
  await byDigest(first);
  await byHash(second);
  expect(await statuses(workspace)).toEqual({ tally: "disabled" });

  const trashed = readFileSync(join(readTrash(workspace)[0]!.files, "plugin.wasm"));
  const { path } = first.origin as { path: string };
  expect(trashed).toEqual(readFileSync(join(path, "plugin.wasm")));

  await enableExtensions(workspace, [{ name: "tally", ...consentTo(second) }]);
  const previous = await previousVersion(workspace, slot());
  expect(previous.snapshot.digest).toBe(first.snapshot.digest);
});

test.each([
  ["tool_execute_before", "changed"],
  ["tool_execute_after", "disabled"],
])("replacing an approved %s hook by command hash leaves it %s", async (type, status) => {
  const { workspace, byHash, byDigest } = setUp();
  const hooked = { tables: `[[hooks]]\nhook_type = "${type}"\n`, node: "// one" };
  const first = await offered(hooked);
  const { boundaries } = reviewPackage(workspace, readLedger(workspace), first).review;
  await byDigest(first, { boundaries });
  await byHash(await offered({ ...hooked, node: "// two" }));
  expect(await statuses(workspace)).toEqual({ tally: status });
});

test("native code is trusted only for a digest that was accepted", async () => {
  const { workspace, byHash, byDigest } = setUp();
  const [first, second] = [await offered({ node: "// one" }), await offered({ node: "// two" })];
  const inService = () => nativeCodeInService(workspace, "tally");

  await byHash(first);
  expect((await refusal(inService())).code).toBe("approval-required");
  const mismatched = { trustCode: true, digest: second.snapshot.digest };
  expect((await refusal(byDigest(first, mismatched))).code).toBe("digest-mismatch");

  await byDigest(first);
  expect((await inService()).boundary.approved).toBe(false);
  await byDigest(first, { trustCode: true });
  expect((await inService()).boundary.approved).toBe(true);
  const { extension } = await byDigest(second);
  expect((await inService()).boundary.approved).toBe(false);

  writeFiles(join(workspace.root, extension.location), { "plugin.mjs": "// three" });
  expect((await refusal(inService())).code).toBe("approval-required");
});

test("a package with no command hash, or no native code, says so", async () => {
  const { workspace, byHash, byDigest } = setUp();
  const skill = await open(skillFolder("tidy"));
  expect((await refusal(byHash(skill, OTHER_HASH))).message).toContain("has no command hash");

  await byDigest(await offered(), { trustCode: true });
  expect((await refusal(nativeCodeInService(workspace, "tally"))).message).toBe(
    "tally has no native code to trust.",
  );
});

test("a managed policy requires the pin, and is named in the journal", async () => {
  const { workspace, journal, byHash } = setUp();
  const opened = await offered();
  const unpinned = () =>
    admit(workspace, opened, { unpinned: { action: "update", target: "tally" } });
  await expect(unpinned()).resolves.toBeUndefined();

  const policy = { "policy.json": '{"plugin_install": "require_accept_command"}' };
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", writeFiles(scratchFolder(), policy));
  await expect(unpinned()).rejects.toThrow(
    "This organization requires --accept-command for plugin installs. Run `plugseal plugin update tally --json` to review the commands, then pass --accept-command <sha256>.",
  );
  await byHash(opened);
  expect((await journal())[0]?.detail.policy).toBe("require_accept_command");
});
