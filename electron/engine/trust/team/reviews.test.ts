import { createPublicKey, verify } from "node:crypto";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MINIMAL, signWithNode } from "../../../testing/plugin.ts";
import { newReviewer } from "../../../testing/reviewer.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { enableReviewed, trustReviewer } from "../../api/decisions/reviewed.ts";
import { reviewedSet } from "../../api/reviewed-set.ts";
import { listReviewers, revokeReviewer } from "../../api/reviewers.ts";
import { verifyWorkspace } from "../../api/verify.ts";
import { canonicalJson } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readLedger } from "../../state/ledger.ts";
import { SlotIndex } from "../find.ts";
import { reviewInstalled } from "../review.ts";

const SERVER = { command: "node", args: ["server.mjs"] };

async function project() {
  const workspace = scratchWorkspace();
  const plugin = packageFolder("tools", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "tools" }),
    ".mcp.json": JSON.stringify({ mcpServers: { one: SERVER, two: SERVER } }),
    "server.mjs": "",
  });
  await importPackage(workspace, await open(plugin));
  await importPackage(workspace, await open(skillFolder("a")));
  const reviewer = newReviewer();
  await reviewer.sign(workspace, "tools", { boundaries: ["mcp:one"] });
  const { file } = await reviewer.sign(workspace, "a", { name: "Security" });
  return {
    workspace,
    reviewer,
    fingerprint: reviewer.fingerprint,
    file: join(workspace.root, file),
  };
}

async function reviewOf(workspace: Workspace, id: string) {
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(id);
  return (await reviewInstalled(workspace, ledger, slot)).review;
}

async function enableSet(workspace: Workspace, fingerprint: string, publishers: string[] = []) {
  const { hash } = await reviewedSet(workspace, fingerprint);
  return enableReviewed(workspace, fingerprint, { hash, publishers });
}

async function unreviewed(workspace: Workspace, fingerprint: string) {
  return (await verifyWorkspace(workspace, [fingerprint])).faults.map(({ id }) => id);
}

describe("a signed review", () => {
  it("names its key, approves nothing, and can be checked without Plugseal", async () => {
    const { workspace, fingerprint, file } = await project();
    expect((await reviewOf(workspace, "a")).reviews).toMatchObject([
      { status: "valid", fingerprint, name: "Security", trusted: false },
    ]);
    expect(listReviewers(workspace)).toEqual([{ fingerprint, name: "Security" }]);
    expect(await statuses(workspace)).toEqual({ a: "disabled", tools: "disabled" });
    expect((await verifyWorkspace(workspace, [fingerprint.toUpperCase()])).refusal).toBeUndefined();
    expect(await unreviewed(workspace, newReviewer().fingerprint)).toEqual(["tools", "a"]);

    const { signature, ...statement } = JSON.parse(readFileSync(file, "utf8"));
    const x = Buffer.from(statement.publicKey, "base64").toString("base64url");
    const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
    const payload = Buffer.from(`plugseal-review-v1\n${canonicalJson(statement)}`);
    expect(verify(null, payload, key, Buffer.from(signature, "base64"))).toBe(true);
  });

  it.each<[string, (text: string) => string]>([
    ["another name", (text) => text.replace("Security", "Someone")],
    ["another digest", (text) => text.replace(/[0-9a-f]{64}/, "0".repeat(64))],
    ["a lone surrogate", (text) => text.replace("Security", "\\ud800")],
    ["conflict markers", (text) => `<<<<<<< HEAD\n${text}`],
  ])("counts for nothing with %s", async (_, spoil) => {
    const { workspace, fingerprint, file } = await project();
    writeFileSync(file, spoil(readFileSync(file, "utf8")));
    expect((await reviewOf(workspace, "a")).reviews).toMatchObject([{ status: "invalid" }]);
    expect(await unreviewed(workspace, fingerprint)).toEqual(["a"]);
  });

  it("holds for no other bytes, id or key", async () => {
    const { workspace, fingerprint, file } = await project();
    const own = join(workspace.root, ".codeagent");
    cpSync(join(own, "skills/a"), join(own, "skills/b"), { recursive: true });
    cpSync(join(own, "reviews/skills/a"), join(own, "reviews/skills/b"), { recursive: true });
    writeFiles(own, { "plugins/tools/server.mjs": "// Edited." });
    expect(await unreviewed(workspace, fingerprint)).toEqual(["tools", "b"]);
    expect((await reviewOf(workspace, "tools")).reviews).toMatchObject([{ status: "stale" }]);

    const other = newReviewer().fingerprint;
    cpSync(file, file.replace(fingerprint, other));
    expect(await unreviewed(workspace, other)).toContain("a");
  });

  it("is refused for other bytes, an unknown boundary or a linked folder", async () => {
    const { workspace, reviewer } = await project();
    const codeOf = async (rest: object) =>
      (await refusal(reviewer.sign(workspace, "b", rest))).code;
    await importPackage(workspace, await open(skillFolder("b")));
    const outside = scratchFolder();
    symlinkSync(outside, join(workspace.root, ".codeagent/reviews/skills/b"));
    expect(await codeOf({ digest: "0".repeat(64) })).toBe("digest-mismatch");
    expect(await codeOf({ boundaries: ["mcp:one"] })).toBe("not-found");
    expect(await codeOf({})).toBe("unsafe-path");
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe("enabling a reviewer's set", () => {
  it("needs trust and the set's hash, and approves exactly the signed boundaries", async () => {
    const { workspace, reviewer, fingerprint } = await project();
    await importPackage(workspace, await open(skillFolder("b")));
    expect((await refusal(enableSet(workspace, fingerprint))).code).toBe("reviewer-untrusted");
    await trustReviewer(workspace, fingerprint);
    const { hash } = await reviewedSet(workspace, fingerprint);
    await enableReviewed(workspace, fingerprint, { hash, publishers: [] });
    expect(await statuses(workspace)).toEqual({ a: "enabled", b: "disabled", tools: "enabled" });
    const approved = async () =>
      (await reviewOf(workspace, "tools")).boundaries.map((each) => each.approved);
    expect(await approved()).toEqual([true, false]);

    const [, two] = (await reviewOf(workspace, "tools")).boundaries;
    await approveBoundary(workspace, "tools", two as any);
    expect(await unreviewed(workspace, fingerprint)).toEqual(["tools", "b"]);
    await enableSet(workspace, fingerprint);
    expect(await approved()).toEqual([true, false]);

    await reviewer.sign(workspace, "b");
    const grown = enableReviewed(workspace, fingerprint, { hash, publishers: [] });
    expect((await refusal(grown)).code).toBe("digest-mismatch");
  });

  it("enables none while a publisher is not trusted, even one who is a reviewer", async () => {
    const { workspace, reviewer, fingerprint } = await project();
    const publisher = signWithNode({ ...MINIMAL, id: "vendor", publisher: { name: "Example" } });
    const folder = packageFolder("vendor", { "plugin.json": JSON.stringify(publisher.signed) });
    await importPackage(workspace, await open(folder));
    await reviewer.sign(workspace, "vendor");
    await trustReviewer(workspace, fingerprint);
    await trustReviewer(workspace, publisher.fingerprint);
    expect((await refusal(enableSet(workspace, fingerprint))).code).toBe("publisher-untrusted");
    expect(Object.values(await statuses(workspace))).not.toContain("enabled");
    expect(await enableSet(workspace, fingerprint, [publisher.fingerprint])).toHaveLength(3);
  });

  it("is undone by revoking the reviewer, which spares one's own approvals", async () => {
    const { workspace, reviewer, fingerprint } = await project();
    await install(workspace, skillFolder("own"));
    await reviewer.sign(workspace, "own");
    await trustReviewer(workspace, fingerprint);
    await enableSet(workspace, fingerprint);
    expect(await revokeReviewer(workspace, fingerprint)).toEqual(["plugin:tools", "skill:a"]);
    expect(await statuses(workspace)).toEqual({ a: "disabled", own: "enabled", tools: "disabled" });
    expect((await reviewOf(workspace, "tools")).boundaries[0]?.approved).toBe(false);
  });
});
