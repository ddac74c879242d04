import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { expiryOf } from "../../../../shared/expiry.ts";
import { newReviewer } from "../../../testing/reviewer.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { open, refusal, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { enableReviewed, trustReviewer } from "../../api/decisions/reviewed.ts";
import { reviewNamed } from "../../api/review.ts";
import { reviewedSet } from "../../api/reviewed-set.ts";
import { verifyWorkspace } from "../../api/verify.ts";
import { sign, toBase64 } from "../../base/keys/ed25519.ts";
import { reviewPayload } from "./review-record.ts";

async function signed(expiresAt?: string) {
  const workspace = scratchWorkspace();
  await importPackage(workspace, await open(skillFolder("a")));
  const reviewer = newReviewer();
  const { file, digest, fingerprint } = await reviewer.sign(workspace, "a", { expiresAt });
  const path = join(workspace.root, file);
  const withdrawn = join(workspace.root, ".codeagent/reviews/withdrawn");
  const policy = writeFiles(scratchFolder(), {
    "policy.json": JSON.stringify({ required_reviewers: [fingerprint] }),
  });

  /** What Review says, once `verify`, the signed set and the policy agree with it. */
  async function status() {
    const [{ status }] = (await reviewNamed(workspace, "a")).review.reviews!;
    const counts = status === "valid";
    expect((await verifyWorkspace(workspace, [fingerprint])).faults).toHaveLength(counts ? 0 : 1);
    expect((await reviewedSet(workspace, fingerprint)).extensions).toHaveLength(counts ? 1 : 0);
    vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", policy);
    const enabling = enableExtensions(workspace, [
      { name: "a", digest, boundaries: [], publishers: [] },
    ]);
    await (counts ? enabling : refusal(enabling));
    return status;
  }
  return { workspace, reviewer, fingerprint, path, withdrawn, policy, status };
}

function inDays(days: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 24 * 60 * 60 * 1000 });
  onTestFinished(() => void vi.useRealTimers());
}

function rewrite(path: string, change: (record: any) => object) {
  writeFileSync(path, JSON.stringify(change(JSON.parse(readFileSync(path, "utf8")))));
}

test("a review expires, and its expiry can be neither stripped nor moved", async () => {
  const { path, status } = await signed(expiryOf("30d"));
  expect(await status()).toBe("valid");
  inDays(31);
  expect(await status()).toBe("expired");
  for (const expiresAt of [expiryOf("30d"), undefined]) {
    rewrite(path, (record) => ({ ...record, expiresAt }));
    expect(await status()).toBe("invalid");
  }
});

test("a withdrawal outlasts its file and an old copy of the review, but not a new review", async () => {
  const { workspace, reviewer, path, withdrawn, status } = await signed();
  const old = readFileSync(path);
  await reviewer.withdraw(workspace, "a");
  expect(await status()).toBe("withdrawn");
  rmSync(withdrawn, { recursive: true });
  expect(await status()).toBe("withdrawn");
  inDays(-5);
  await reviewer.sign(workspace, "a");
  expect(await status()).toBe("valid");
  writeFileSync(path, old);
  expect(await status()).toBe("withdrawn");
});

test("a computer that never saw a withdrawal gets it from the managed policy", async () => {
  const { workspace, reviewer, withdrawn, policy, status } = await signed();
  await reviewer.withdraw(workspace, "a");
  cpSync(withdrawn, join(policy, "withdrawn"), { recursive: true });
  rmSync(withdrawn, { recursive: true });
  rmSync(join(workspace.home, "withdrawn"), { recursive: true });
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", policy);
  expect(await status()).toBe("withdrawn");
});

test("adding an expiry withdraws the review that had none", async () => {
  const { workspace, reviewer, path, status } = await signed();
  const old = readFileSync(path);
  await reviewer.sign(workspace, "a", { expiresAt: expiryOf("30d") });
  expect(await status()).toBe("valid");
  writeFileSync(path, old);
  expect(await status()).toBe("withdrawn");
});

test("a version 1 review verifies, and can be withdrawn", async () => {
  const { workspace, reviewer, path, status } = await signed();
  rewrite(path, ({ signature, signedAt, ...rest }) => {
    const statement = { ...rest, version: 1 };
    return { ...statement, signature: toBase64(sign(reviewPayload(statement), reviewer.key.seed)) };
  });
  expect(await status()).toBe("valid");
  await reviewer.withdraw(workspace, "a");
  expect(await status()).toBe("withdrawn");
});

test("another key withdraws nothing, and an edited withdrawal revives nothing", async () => {
  const { workspace, reviewer, status } = await signed();
  const other = newReviewer();
  expect((await refusal(other.withdraw(workspace, "a"))).code).toBe("not-found");
  const theirs = await other.sign(workspace, "a");
  await other.withdraw(workspace, "a");
  rmSync(join(workspace.root, theirs.file));
  expect(await status()).toBe("valid");

  const { file } = await reviewer.withdraw(workspace, "a");
  rmSync(join(workspace.home, "withdrawn"), { recursive: true });
  rewrite(join(workspace.root, file), (each) => ({
    ...each,
    withdrawnAt: new Date(0).toISOString(),
  }));
  expect(await status()).toBe("invalid");
});

test("plain verify fails on what was enabled on a withdrawn review", async () => {
  const { workspace, reviewer, fingerprint, path } = await signed();
  await trustReviewer(workspace, fingerprint);
  const { hash } = await reviewedSet(workspace, fingerprint);
  await enableReviewed(workspace, fingerprint, { hash, publishers: [] });
  expect((await verifyWorkspace(workspace)).faults).toEqual([]);
  await reviewer.withdraw(workspace, "a");
  rmSync(path);
  expect((await verifyWorkspace(workspace)).faults).toMatchObject([{ code: "unreviewed" }]);
});

test("an expiry is days or a last day, in the future", () => {
  const now = Date.parse("2030-01-10T12:00:00Z");
  expect(expiryOf(" 2D ", now)).toBe("2030-01-12T12:00:00.000Z");
  expect(expiryOf("2030-01-10", now)).toBe("2030-01-10T23:59:59.999Z");
  for (const bad of ["", "0d", "-3d", "2030-01-09", "2030-02-30", "2030-13-01", "soon"]) {
    expect(() => expiryOf(bad, now), bad).toThrow("not a time in the future");
  }
});
