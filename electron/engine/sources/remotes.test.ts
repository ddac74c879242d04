import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { localRepository, serveRegistry } from "../../testing/remotes.ts";
import { type Files, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { installPackage, refusal, scratchWorkspace, skillText } from "../../testing/workspace.ts";
import { newAccess } from "../api/access.ts";
import { installFromLockfile } from "../api/install-locked.ts";
import { writeLockfile } from "../api/lock.ts";
import { checkForUpdates } from "../api/updates/outdated.ts";
import type { Workspace } from "../base/workspace.ts";
import { openFromSource } from "../formats/package.ts";
import { openSource } from "./open.ts";

const LOCKFILE = "plugseal.lock.json";
const SCRIPTS = ["preinstall", "install", "postinstall", "prepare", "prepack"];

function release(version: string, mark: string) {
  const scripts = Object.fromEntries(SCRIPTS.map((name) => [name, `touch ${mark}`]));
  const manifest = { name: "kit", version, scripts };
  const files: Files = {
    "SKILL.md": skillText("kit", version),
    "package.json": JSON.stringify(manifest),
  };
  return { manifest, files };
}

async function onNpm(mark: string) {
  const registry = await serveRegistry();
  function publish(version: string) {
    const { manifest, files } = release(version, mark);
    registry.publish(manifest, files);
  }
  publish("1.0.0");
  return { moving: "npm:kit@^1", fixed: "npm:kit@1.0.0", pattern: "npm:k*", publish };
}

async function inGit(mark: string) {
  const { spec, git, commit } = localRepository("kit", release("1.0.0", mark).files);
  const fixed = `${spec}#${git("rev-parse", "HEAD")}`;
  const publish = (version: string) => commit(release(version, mark).files);
  return { moving: spec, fixed, pattern: `git:${spec.slice(4, -2)}*`, publish };
}

async function install(text: string) {
  const workspace = scratchWorkspace();
  const opened = await openFromSource(await openSource(text, newAccess()), "");
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries: [],
    publishers: [],
  });
  return workspace;
}

async function lockfileOf(workspace: Workspace) {
  await writeLockfile(workspace);
  return readFileSync(join(workspace.root, LOCKFILE), "utf8");
}

function installElsewhere(lockfile: string) {
  vi.stubEnv("PLUGSEAL_HOME", scratchFolder());
  const clone = scratchWorkspace();
  writeFiles(clone.root, { [LOCKFILE]: lockfile });
  return installFromLockfile(clone, newAccess());
}

describe.each([
  ["npm", onNpm],
  ["git", inGit],
])("from %s", (_name, host) => {
  test("installs, locks and sees updates, and no script runs", async () => {
    const mark = join(scratchFolder(), "mark");
    const { moving, fixed, publish } = await host(mark);
    const workspace = await install(moving);
    const lockfile = await lockfileOf(workspace);
    expect(await checkForUpdates(workspace, newAccess())).toMatchObject([{ status: "current" }]);
    publish("1.1.0");
    expect(await checkForUpdates(workspace, newAccess())).toMatchObject([{ status: "outdated" }]);
    expect(await checkForUpdates(await install(fixed), newAccess())).toMatchObject([
      { status: "pinned" },
    ]);

    const { digest } = JSON.parse(lockfile).extensions["skill:kit"];
    const { restored } = await installElsewhere(lockfile);
    expect(restored).toMatchObject([{ digest, from: "origin", status: "disabled" }]);
    expect(existsSync(mark)).toBe(false);
  });

  test("obeys the managed policy", async () => {
    const { moving, pattern } = await host("unused");
    const policy = scratchFolder();
    vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", policy);
    const allow = (...patterns: string[]) =>
      writeFiles(policy, { "policy.json": JSON.stringify({ allowed_sources: patterns }) });
    allow("github:*", "npm:@acme/*", "npm+https://registry.example/*", "git:https://*");
    expect((await refusal(install(moving))).message).toContain("is not among them");
    allow(pattern);
    await install(moving);
  });
});

test("an address that the managed policy does not allow is never asked", async () => {
  const registry = await serveRegistry();
  const policy = writeFiles(scratchFolder(), { "policy.json": '{"allowed_sources": ["npm:a"]}' });
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", policy);
  for (const text of ["npm:kit", `git+${registry.url}kit.git`]) {
    expect((await refusal(install(text))).code).toBe("policy-restricted");
  }
  expect(registry.requests).toEqual([]);
});

test("a lockfile can name no transport helper, registry or other tarball", async () => {
  const { moving } = await onNpm("unused");
  const locked = JSON.parse(await lockfileOf(await install(moving)));
  const entry = locked.extensions["skill:kit"];
  const npm = entry.origin;
  const git = { type: "git", commit: "0".repeat(40), path: "" };
  const origins = [
    [{ ...git, url: "ext::true" }, "invalid-source"],
    [{ ...git, url: "--upload-pack=true" }, "invalid-source"],
    [{ ...npm, registry: "http://127.0.0.1/" }, "invalid-lockfile"],
    [{ ...npm, name: "//127.0.0.1/kit" }, "invalid-source"],
    [{ ...npm, integrity: `sha512-${"A".repeat(86)}==` }, "tampered"],
  ];
  for (const [origin, code] of origins) {
    entry.origin = origin;
    expect((await refusal(installElsewhere(JSON.stringify(locked)))).code).toBe(code);
  }
});
