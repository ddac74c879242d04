import {
  chmodSync,
  cpSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fullManifest, MINIMAL, signWithNode } from "../../../testing/plugin.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { IS_POSIX } from "../../../testing/systems.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../../testing/workspace.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { ledgerPath, readLedger } from "../../state/ledger.ts";
import { sealedPath } from "../../state/store.ts";
import { SlotIndex } from "../../trust/find.ts";
import { reviewInstalled, reviewPackage } from "../../trust/review.ts";
import { disableExtensions } from "../disable.ts";
import { revokePublisher } from "../publishers.ts";
import { reviewedDiff } from "../review.ts";
import { verifyWorkspace } from "../verify.ts";
import { approveBoundary } from "./approve.ts";
import { enableExtensions } from "./enable.ts";
import { importPackage } from "./import.ts";

function reviewOf(workspace: Workspace, name: string) {
  const ledger = readLedger(workspace);
  return reviewInstalled(workspace, ledger, new SlotIndex(workspace, ledger).require(name));
}

async function enable(workspace: Workspace, name: string, more = {}) {
  const { digest } = (await reviewOf(workspace, name)).review;
  return enableExtensions(workspace, [{ name, digest, boundaries: [], publishers: [], ...more }]);
}

describe("an approval", () => {
  test("ends with one changed byte in any file, though size and time are kept", async () => {
    const workspace = scratchWorkspace();
    const files = { "docs/a.md": "aaaa", ".hidden": "aaaa", "data.bin": Buffer.of(0, 1, 2, 3) };
    const { location } = await install(workspace, skillFolder("tidy", files));
    for (const name of ["SKILL.md", ...Object.keys(files)]) {
      const path = join(workspace.root, location, name);
      const original = readFileSync(path);
      const { atime, mtime } = statSync(path);
      writeFileSync(
        path,
        Buffer.from(original).fill("z", original.length - 2, original.length - 1),
      );
      utimesSync(path, atime, mtime);
      expect(await statuses(workspace)).toEqual({ tidy: "changed" });
      writeFileSync(path, original);
      expect(await statuses(workspace)).toEqual({ tidy: "enabled" });
    }
  });

  test("ends with an added or a removed file", async () => {
    const workspace = scratchWorkspace();
    const one = await install(workspace, skillFolder("one"));
    const two = await install(workspace, skillFolder("two", { extra: "" }));
    writeFiles(join(workspace.root, one.location), { extra: "" });
    rmSync(join(workspace.root, two.location, "extra"));
    expect(await statuses(workspace)).toEqual({ one: "changed", two: "changed" });
  });

  test("does not travel with a copy, and does hold through a link", async () => {
    const workspace = scratchWorkspace();
    await install(workspace, skillFolder("tidy"));
    const copy = scratchFolder();
    cpSync(workspace.root, copy, { recursive: true });
    expect(await statuses(openWorkspace(copy))).toEqual({ tidy: "disabled" });
    const link = join(scratchFolder(), "link");
    symlinkSync(workspace.root, link);
    expect(await statuses(openWorkspace(link))).toEqual({ tidy: "enabled" });
  });

  test("of several is all or nothing", async () => {
    const workspace = scratchWorkspace();
    const one = await importPackage(workspace, await open(skillFolder("one")));
    await importPackage(workspace, await open(skillFolder("two")));
    const requests = ["one", "two"].map((name) => {
      return { name, digest: one.digest!, boundaries: [], publishers: [] };
    });
    expect((await refusal(enableExtensions(workspace, requests))).code).toBe("digest-mismatch");
    expect(await statuses(workspace)).toEqual({ one: "disabled", two: "disabled" });
  });
});

describe("the sealed copy", () => {
  test("is read-only, and is repaired by approving again", async () => {
    const workspace = scratchWorkspace();
    await install(workspace, skillFolder("tidy"));
    const { approval } = readLedger(workspace).records.get("skill:tidy")!;
    const sealed = sealedPath(workspace.home, approval!);
    expect(statSync(join(sealed, "SKILL.md")).mode & 0o222).toBe(0);

    writeFiles(sealed, { "node_modules/planted/index.js": "" });
    expect((await verifyWorkspace(workspace)).faults).toMatchObject([
      { code: "sealed-copy-damaged" },
    ]);
    await enable(workspace, "tidy");
    expect((await verifyWorkspace(workspace)).refusal).toBeUndefined();
  });

  test("gives the diff, with what grew set apart", async () => {
    const workspace = scratchWorkspace();
    const source = packageFolder("notes", { "plugin.json": JSON.stringify(MINIMAL), a: "1\n2\n" });
    const folder = join(workspace.root, (await install(workspace, source)).location);
    const manifest = JSON.stringify(fullManifest());
    writeFiles(folder, { "plugin.json": manifest, "server.mjs": "", a: "1\nzwei\n", tool: "" });
    chmodSync(join(folder, "tool"), 0o755);

    const shown = await reviewOf(workspace, "notes");
    expect(shown.review.changes).toMatchObject({
      comparable: true,
      newExecutables: IS_POSIX ? ["server.mjs", "tool"] : ["server.mjs"],
      newBoundaries: [{ id: "mcp:tracker" }],
    });
    const permissions = shown.review.changes!.newPermissions.map(({ id }) => id);
    expect(permissions).toEqual(["mcp.start", "workspace.read"]);
    expect(reviewedDiff(shown, "a")).toEqual({
      type: "text",
      hunks: [
        [
          { change: "same", text: "1", oldLine: 1, newLine: 1 },
          { change: "removed", text: "2", oldLine: 2 },
          { change: "added", text: "zwei", newLine: 2 },
        ],
      ],
    });
  });

  test("tells a change of line endings from any other", async () => {
    const workspace = scratchWorkspace();
    const { location } = await install(workspace, skillFolder("tidy"));
    const path = join(workspace.root, location, "SKILL.md");
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("\n", "\r\n"));
    expect((await verifyWorkspace(workspace)).faults[0]?.message).toMatch(/Only line endings/);
    writeFileSync(path, "Other.\r\n");
    expect((await reviewOf(workspace, "tidy")).review.changes?.lineEndingsOnly).toBe(false);
  });
});

test("a boundary needs its own hash, outlasts Disable, and ends with the digest", async () => {
  const workspace = scratchWorkspace();
  const files = { "plugin.json": JSON.stringify(fullManifest()), "server.mjs": "" };
  const { location, digest } = await install(workspace, packageFolder("notes", files));
  const boundary = async () => (await reviewOf(workspace, "notes")).review.boundaries[0]!;
  const { id, hash, approved } = await boundary();
  expect(approved).toBe(false);
  const wrong = approveBoundary(workspace, "notes", { id, hash: digest! });
  expect((await refusal(wrong)).code).toBe("boundary-mismatch");

  await approveBoundary(workspace, "notes", { id, hash });
  await disableExtensions(workspace, ["notes"]);
  await enable(workspace, "notes");
  expect((await boundary()).approved).toBe(true);

  writeFiles(join(workspace.root, location), { "server.mjs": "// other code" });
  const early = approveBoundary(workspace, "notes", await boundary());
  expect((await refusal(early)).code).toBe("approval-required");
  await enable(workspace, "notes");
  expect((await boundary()).approved).toBe(false);
});

describe("publisher trust", () => {
  const manifest = { ...MINIMAL, publisher: { name: "Example" } };
  const folderOf = (value: object) =>
    packageFolder("notes", { "plugin.json": JSON.stringify(value) });

  test("is needed per workspace, and revoking it disables what the key signed", async () => {
    const { signed, fingerprint } = signWithNode(manifest);
    await install(scratchWorkspace(), folderOf(signed));
    const workspace = scratchWorkspace();
    await importPackage(workspace, await open(folderOf(signed)));
    for (const publishers of [[], ["0".repeat(64)]]) {
      const refused = await refusal(enable(workspace, "notes", { publishers }));
      expect(refused.code).toBe("publisher-untrusted");
    }
    await enable(workspace, "notes", { publishers: [fingerprint] });
    expect(await revokePublisher(workspace, fingerprint)).toEqual(["plugin:notes"]);
    expect(await statuses(workspace)).toEqual({ notes: "disabled" });
  });

  test("a changed or dropped key is called out, also for a namesake", async () => {
    const workspace = scratchWorkspace();
    const { signed, fingerprint: previousFingerprint } = signWithNode(manifest);
    const folder = join(workspace.root, (await install(workspace, folderOf(signed))).location);
    const keyChange = async () => (await reviewOf(workspace, "notes")).review.keyChange;
    expect(await keyChange()).toBeUndefined();

    writeFiles(folder, { "plugin.json": JSON.stringify(signWithNode(manifest).signed) });
    expect(await keyChange()).toEqual({ change: "changed", previousFingerprint });
    writeFiles(folder, { "plugin.json": JSON.stringify(manifest) });
    expect(await keyChange()).toEqual({ change: "dropped", previousFingerprint });

    const namesake = await open(folderOf(signWithNode({ ...manifest, id: "other" }).signed));
    expect(reviewPackage(workspace, readLedger(workspace), namesake).review.keyChange?.change).toBe(
      "changed",
    );
    expect(await enable(workspace, "notes")).toMatchObject([{ keyChange: { change: "dropped" } }]);
  });
});

test.each([
  ['{"version": 1, "exten', "state-unreadable"],
  ['{"version": 1}', "state-unreadable"],
  ["", "state-unreadable"],
  ['{"version": 99}', "state-too-new"],
])("the ledger %j is reported and left alone", async (content, code) => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("one"));
  writeFileSync(ledgerPath(workspace), content);
  expect((await refusal(statuses(workspace))).code).toBe(code);
  expect((await refusal(install(workspace, skillFolder("two")))).code).toBe(code);
  expect(readFileSync(ledgerPath(workspace), "utf8")).toBe(content);
});
