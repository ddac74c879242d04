import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { sealingLines } from "../../../../shared/packages.ts";
import { serveRegistry } from "../../../testing/remotes.ts";
import { newReviewer } from "../../../testing/reviewer.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { connect } from "../../../testing/servers/connect.ts";
import { serverPlugin } from "../../../testing/servers/plugins.ts";
import { contextIn, install, refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { personalWorkspace } from "../../base/workspace.ts";
import { clearCache } from "../../sources/cache.ts";
import { readLedger } from "../../state/ledger.ts";
import { treePath } from "../../state/package-trees.ts";
import { approvedExtension, approvedServer } from "../../trust/approved.ts";
import { slotNamed } from "../../trust/find.ts";
import { whyNotReviewed } from "../../trust/team/reviews.ts";
import { commit, propose } from "../decide.ts";
import { approveBoundary } from "../decisions/approve.ts";
import { findClutter } from "../decisions/prune.ts";
import { trustReviewer } from "../decisions/reviewed.ts";
import { installFromLockfile } from "../install-locked.ts";
import { lockfileState, writeLockfile } from "../lock.ts";
import { reviewNamed, reviewToApprove } from "../review.ts";
import { transact } from "../transact.ts";
import { checkForUpdates } from "../updates/outdated.ts";

/** Logs the version of its dependency and its arguments, and has no tools. */
const SERVER = `#!/usr/bin/env node
console.error(["dep", require("dep/package.json").version, ...process.argv.slice(2)].join(" "));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "No such method." } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;
const NPX = { command: "npx", args: ["-y", "srv", "--flag"] };

let registry: Awaited<ReturnType<typeof serveRegistry>>;

function publishServer(version: string, daysOld = 30, more = {}) {
  const manifest = { name: "srv", version, bin: "main.js", dependencies: { dep: "^1" }, ...more };
  return registry.publish(manifest, { "main.js": SERVER }, "latest", daysOld);
}

function publishDep(version: string, daysOld = 30) {
  return registry.publish({ name: "dep", version }, {}, "latest", daysOld);
}

beforeEach(async () => {
  registry = await serveRegistry();
  publishDep("1.0.0");
  publishServer("1.0.0");
});

async function installed(main: object = NPX, files = {}) {
  const workspace = scratchWorkspace();
  await install(workspace, serverPlugin({ main }, files));
  return workspace;
}

async function shown(workspace) {
  return (await reviewToApprove(contextIn(workspace), "kit")).review.boundaries[0]!;
}

async function approve(workspace, hash?: string) {
  const proposal = await propose(contextIn(workspace), "approve", { name: "kit", id: "mcp:main" });
  await commit(proposal, { pinned: { hash: hash ?? (await shown(workspace)).hash } });
}

async function replace(workspace, type, path?: string) {
  const update = await propose(contextIn(workspace), "update", {
    name: "kit",
    from: { type, path },
  });
  const { digest, boundaries } = update.shown.review;
  const consent = { digest, boundaries, publishers: [] };
  await commit(update, { pinned: { consent, replaceEdits: false } });
}

async function enabledElsewhere(lead, reviewer) {
  const mate = scratchWorkspace();
  clearCache("npm");
  cpSync(lead.root, mate.root, { recursive: true });
  await trustReviewer(mate, reviewer.fingerprint);
  const proposal = await propose(contextIn(mate), "enableReviewed", reviewer.fingerprint);
  await commit(proposal, { pinned: { hash: (await proposal.show()).hash, publishers: [] } });
  return mate;
}

async function serverOf(workspace) {
  const slot = slotNamed(workspace, "kit", readLedger(workspace));
  return approvedServer(await approvedExtension(workspace, slot), "main");
}

async function said(workspace) {
  const connection = await connect(await serverOf(workspace));
  await vi.waitUntil(() => connection.log().length > 0);
  return connection.log().join("\n");
}

const ownHash = async (workspace) =>
  (await reviewNamed(workspace, "kit")).review.boundaries[0]!.hash;
const releases = ({ sealing }) => sealing.tree.packages.map((it) => `${it.name}@${it.version}`);
const wording = ({ sealing }) =>
  sealingLines(sealing)
    .map(({ text }) => text)
    .join("\n");

test("a review runs no script, takes no young release, and pins other systems' packages", async () => {
  const marker = join(scratchFolder(), "ran");
  registry.publish({ name: "native", version: "1.0.0", os: [`!${process.platform}`] });
  const scripts = { postinstall: `touch ${marker}` };
  publishServer("1.1.0", 4, { scripts, optionalDependencies: { native: "1" } });
  publishServer("1.2.0", 2);
  publishDep("1.1.0", 1);
  const workspace = await installed();
  const boundary = await shown(workspace);
  await approve(workspace);

  expect(releases(boundary)).toEqual(["dep@1.0.0", "native@1.0.0", "srv@1.1.0"]);
  expect(wording(boundary)).toMatch(/younger than 3 days.*srv@1.2.0 is held back.*postinstall/s);
  expect(boundary.caveat).toBeUndefined();
  expect(existsSync(marker)).toBe(false);
  expect(registry.requests.filter(({ path }) => path.startsWith("native/"))).toEqual([]);
});

test("it starts with no registry, and not after one changed byte or added file", async () => {
  const workspace = await installed();
  await approve(workspace);
  await registry.stop();
  expect(await said(workspace)).toContain("dep 1.0.0 --flag");

  const server = await serverOf(workspace);
  const folder = join(treePath(workspace.home, server.packages!), "node_modules/dep");
  chmodSync(join(folder, "package.json"), 0o644);
  for (const name of ["package.json", "index.js"]) {
    appendFileSync(join(folder, name), " ");
    expect((await refusal(connect(server))).code).toBe("tampered");
    expect(await shown(workspace)).toMatchObject({ approved: false, sealing: { damaged: true } });
    await approve(workspace);
    expect((await shown(workspace)).approved).toBe(true);
  }
});

test("a repair downloads what the cache lacks before it takes the lock", async () => {
  const workspace = await installed();
  await approve(workspace);
  const folder = join(
    treePath(workspace.home, (await serverOf(workspace)).packages!),
    "node_modules/dep",
  );
  chmodSync(join(folder, "package.json"), 0o644);
  appendFileSync(join(folder, "package.json"), " ");
  clearCache("npm");
  const { id, hash } = await shown(workspace);

  await registry.stop();
  await approveBoundary(workspace, "kit", { id, hash });
  expect((await shown(workspace)).approved).toBe(true);
});

test("what is only too young, or out of reach, is never approved unsealed", async () => {
  publishServer("2.0.0", 1);
  const workspace = await installed({ command: "npx", args: ["srv@2.0.0"] });
  expect((await shown(workspace)).sealing?.state).toBe("unavailable");
  expect((await refusal(approve(workspace))).message).toContain("is 3 days old yet");
  vi.stubEnv("npm_config_min_release_age", "0");
  expect(releases(await shown(workspace))).toContain("srv@2.0.0");

  registry.intercept = (_, response) => Boolean(response.writeHead(403).end());
  expect((await refusal(approve(await installed()))).code).toBe("remote-refused");
});

test("what cannot be sealed says so, and can be approved", async () => {
  publishServer("1.1.0", 30, { dependencies: { dep: "github:acme/dep" } });
  const workspace = await installed();
  expect(wording(await shown(workspace))).toMatch(/cannot be sealed. srv needs dep from a repos/);
  await approve(workspace);
  expect((await serverOf(workspace)).packages).toBeUndefined();
});

test("no way to approve takes a hash that covers no packages, or other ones", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, serverPlugin({ main: NPX }));
  const { digest, boundaries } = (await reviewNamed(workspace, "kit")).review;
  const own = { id: "mcp:main", hash: boundaries[0]!.hash };
  expect(boundaries[0]!.sealing).toEqual({ state: "unfetched" });
  const enabling = await propose(contextIn(workspace), "enable", ["kit"]);
  for (const attempt of [
    () => approveBoundary(workspace, "kit", own),
    () => commit(enabling, { pinned: [{ digest, boundaries: [own], publishers: [] }] }),
    () => approve(workspace, own.hash),
  ]) {
    expect((await refusal(attempt())).message).toContain("does not cover the packages");
  }
  expect((await refusal(approve(workspace, "0".repeat(64)))).code).toBe("boundary-mismatch");
  expect((await shown(workspace)).approved).toBe(false);
});

test("a signed review covers one tree, and a teammate gets no other on its word", async () => {
  const lead = await installed();
  const reviewer = newReviewer();
  const sign = () => reviewer.sign(lead, "kit", { boundaries: ["mcp:main"] });
  expect((await refusal(sign())).code).toBe("approval-required");
  await approve(lead);
  await sign();
  const { packages } = await serverOf(lead);
  publishDep("1.1.0");

  expect((await refusal(enabledElsewhere(lead, reviewer))).code).toBe("boundary-mismatch");
  await writeLockfile(lead);
  expect((await serverOf(await enabledElsewhere(lead, reviewer))).packages?.hash).toBe(
    packages!.hash,
  );

  await replace(lead, "origin");
  const { current, review } = await reviewToApprove(contextIn(lead), "kit");
  expect(review.reviews).toMatchObject([{ status: "valid", boundaries: [] }]);
  const { boundaries } = readLedger(lead).records.get("plugin:kit")!;
  expect(whyNotReviewed(lead, current, [reviewer.fingerprint], boundaries)).toContain("packages");
});

test("a rollback brings back the earlier tree with no registry, also with earlier files", async () => {
  const workspace = await installed();
  await approve(workspace);
  const first = (await serverOf(workspace)).packages;
  publishDep("1.1.0");
  await replace(workspace, "origin");
  expect((await serverOf(workspace)).packages).not.toEqual(first);
  clearCache("npm");
  registry.requests.length = 0;
  await replace(workspace, "previous");
  expect((await serverOf(workspace)).packages).toEqual(first);
  expect(registry.requests).toEqual([]);

  await replace(workspace, "path", serverPlugin({ main: NPX }, { "NEWS.md": "More." }));
  await replace(workspace, "previous");
  expect((await serverOf(workspace)).packages).toEqual(first);
});

test("a rollback to a damaged tree downloads before it takes the lock", async () => {
  const workspace = await installed();
  await approve(workspace);
  const first = (await serverOf(workspace)).packages!;
  publishDep("1.1.0");
  await replace(workspace, "origin");
  const manifest = join(treePath(workspace.home, first), "node_modules/dep/package.json");
  chmodSync(manifest, 0o644);
  appendFileSync(manifest, " ");
  clearCache("npm");
  const intent = { name: "kit", from: { type: "previous" } };
  const rollback = await propose(contextIn(workspace), "update", intent);
  const { digest, boundaries } = rollback.shown.review;

  await registry.stop();
  const consent = { digest, boundaries, publishers: [] };
  await commit(rollback, { pinned: { consent, replaceEdits: false } });
  expect((await serverOf(workspace)).packages).toEqual(first);
});

test("a review of requirements seals a server's packages too", async () => {
  const workspace = await installed();
  const proposal = await propose(contextIn(workspace), "requirements", "kit");
  const { hash } = await shown(workspace);
  await commit(proposal, { pinned: { answers: proposal.questionsWith([hash]) } });
  expect((await serverOf(workspace)).packages?.hash).toBe(hash);
});

test("an approval with no tree stands, and its update seals it", async () => {
  const workspace = await installed();
  const approval = { id: "mcp:main", hash: await ownHash(workspace), approvedAt: "2026-01-01" };
  await transact(workspace, async ({ ledger, journal }) => {
    journal.push({ kind: "boundary-approved", detail: {} });
    ledger.records.get("plugin:kit")!.boundaries = [approval];
  });
  expect(await shown(workspace)).toMatchObject({ approved: true, sealing: { state: "unsealed" } });
  expect(registry.requests).toEqual([]);
  const [check] = await checkForUpdates(workspace, contextIn(workspace).access);
  expect(check?.status).toBe("outdated");

  // Its signed review names no tree, and so approves none.
  const reviewer = newReviewer();
  await reviewer.sign(workspace, "kit", { boundaries: ["mcp:main"] });
  const mate = await enabledElsewhere(workspace, reviewer);
  expect(readLedger(mate).records.get("plugin:kit")).toMatchObject({
    enabled: true,
    boundaries: [],
  });
});

test("a new version is an update of packages, and prune takes only trees that no rollback needs", async () => {
  const workspace = await installed();
  const context = contextIn(workspace);
  await approve(workspace);
  const old = (await serverOf(workspace)).packages!;
  expect((await checkForUpdates(workspace, context.access))[0]?.status).toBe("current");
  expect(findClutter(workspace.home, 0).sealedCopies).toEqual([]);

  publishDep("1.1.0");
  expect((await checkForUpdates(workspace, context.access))[0]?.status).toBe("outdated");
  const update = await propose(context, "update", { name: "kit", from: { type: "origin" } });
  const { id, hash, sealing } = update.repackaged[0]!;
  expect(sealing).toMatchObject({ changes: [{ name: "dep", from: ["1.0.0"], to: ["1.1.0"] }] });
  const accept = (boundaries) => {
    const consent = { digest: update.shown.review.digest, boundaries, publishers: [] };
    return commit(update, { pinned: { consent, replaceEdits: false } });
  };
  expect((await refusal(accept([]))).code).toBe("approval-required");
  expect((await serverOf(workspace)).packages).toEqual(old);

  await accept([{ id, hash }]);
  expect(await said(workspace)).toContain("dep 1.1.0");
  expect(findClutter(workspace.home, 0).sealedCopies).toEqual([]);
  publishDep("1.2.0");
  await replace(workspace, "origin");
  expect(findClutter(workspace.home, 0).sealedCopies.sort()).toEqual([old.digest, old.list].sort());
});

test("a teammate gets the locked tree, and is told when that changes", async () => {
  const lead = await installed();
  await writeLockfile(lead);
  await approve(lead);
  const { packages } = await serverOf(lead);
  publishDep("1.1.0");

  vi.stubEnv("PLUGSEAL_HOME", scratchFolder());
  const mate = scratchWorkspace();
  cpSync(lead.root, mate.root, { recursive: true });
  const context = contextIn(mate);
  await installFromLockfile(mate, context.access);
  const { digest } = (await reviewNamed(mate, "kit")).review;
  const consent = { digest, boundaries: [], publishers: [] };
  await commit(await propose(context, "enable", ["kit"]), { pinned: [consent] });
  await approve(mate, packages!.hash);
  expect((await serverOf(mate)).packages?.digest).toBe(packages!.digest);
  expect((await lockfileState(mate))?.differences).toEqual([]);

  const file = join(mate.root, "plugseal.lock.json");
  const lock = JSON.parse(readFileSync(file, "utf8"));
  const { integrity } = publishDep("1.2.0").dist;
  Object.assign(lock.extensions["plugin:kit"].packages["mcp:main"][0], {
    version: "1.2.0",
    integrity,
  });
  writeFileSync(file, JSON.stringify(lock));
  expect((await lockfileState(mate))?.differences).toMatchObject([{ code: "different" }]);
  expect(await shown(mate)).toMatchObject({
    approved: false,
    sealing: { changes: [{ to: ["1.2.0"] }] },
  });
});

test("a loader that reads its folder's settings is said, and kept out of Personal's projects", async () => {
  const main = SERVER.replace('"dep", require("dep/package.json").version', "process.cwd()");
  registry.publish({ name: "tsx", version: "1.0.0", bin: "main.js" }, { "main.js": main });
  const workspace = personalWorkspace();
  await install(workspace, serverPlugin({ main: { command: "npx", args: ["tsx"] } }));
  expect(wording(await shown(workspace))).toContain("can decide which code tsx runs");
  await approve(workspace);
  expect(await said(workspace)).toBe((await serverOf(workspace)).sealed.folder);
});

test("a plugin's own lockfile decides the versions that its code finds", async () => {
  const { integrity } = publishDep("1.1.0").dist;
  publishDep("1.2.0");
  const lock = { packages: { "node_modules/dep": { version: "1.1.0", integrity } } };
  const main = { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/main.cjs`] };
  const workspace = await installed(main, {
    "main.cjs": SERVER,
    "package.json": JSON.stringify({ dependencies: { dep: "^1" }, devDependencies: { no: "1" } }),
    "package-lock.json": `\uFEFF${JSON.stringify(lock)}\r\n`,
  });
  await approve(workspace);
  expect(await said(workspace)).toContain("dep 1.1.0");
});
