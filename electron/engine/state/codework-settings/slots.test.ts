import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { serveGitHub } from "../../../testing/github/vitest.ts";
import { localRepository, serveRegistry } from "../../../testing/remotes.ts";
import { type Files, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import {
  contextIn,
  install,
  refusal,
  scratchWorkspace,
  skillFolder,
  statuses,
} from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { planAddition } from "../../api/decisions/add.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { removeExtensions } from "../../api/decisions/remove.ts";
import { checkExtensions } from "../../api/doctor/extensions.ts";
import { installDeclared } from "../../api/install-declared.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { restoreApproved } from "../../api/restore.ts";
import { checkForUpdates } from "../../api/updates/outdated.ts";
import type { Workspace } from "../../base/workspace.ts";
import { approvedExtension, mayRunProgram } from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import { listExtensions } from "../../trust/list.ts";
import { reviewInstalled } from "../../trust/review.ts";
import { readLedger } from "../ledger.ts";
import { watchWorkspace } from "../workspace/watch.ts";

const SETTINGS = ".codework/settings.jsonc";
const PLUGIN = 'export default { id: "acme.tool.tidy", kind: "tool", setup() {} };\n';
const LOCAL = { "plugins/tidy.ts": `import "../lib/a.ts";\n${PLUGIN}`, "lib/a.ts": "" };
const TIDY = "../plugins/tidy.ts";

function declare({ root }: Workspace, ...plugins: unknown[]) {
  writeFiles(root, { [SETTINGS]: JSON.stringify({ plugins }) });
}

function project(files: Files, ...plugins: unknown[]) {
  const workspace = scratchWorkspace();
  declare(workspace, ...plugins);
  writeFiles(workspace.root, files);
  return workspace;
}

function slotOf(workspace: Workspace, id: string) {
  return new SlotIndex(workspace, readLedger(workspace)).require(id);
}

function consentTo(digest: string) {
  return { digest, boundaries: [], publishers: [], trustCode: true };
}

async function enable(workspace: Workspace, name: string) {
  const { review } = await reviewInstalled(
    workspace,
    readLedger(workspace),
    slotOf(workspace, name),
  );
  return enableExtensions(workspace, [{ name, ...consentTo(review.digest) }]);
}

async function mayRun(workspace: Workspace, id: string) {
  return mayRunProgram(await approvedExtension(workspace, slotOf(workspace, id)));
}

describe("a declared file", () => {
  it("stays where it is, starts disabled, and is changed by an edit of what it imports", async () => {
    const workspace = project(LOCAL, TIDY, { package: TIDY, enabled: true });
    expect(await listExtensions(workspace)).toMatchObject([
      { id: "tidy", format: "codework", status: "disabled", location: "plugins/tidy.ts" },
    ]);
    await enable(workspace, "tidy");
    expect(await mayRun(workspace, "tidy")).toBe(true);
    expect(readdirSync(workspace.root).sort()).toEqual([".codework", "lib", "plugins"]);

    writeFiles(workspace.root, { "plugins/tidy.ts": PLUGIN });
    expect(await statuses(workspace)).toEqual({ tidy: "changed" });
    const { review } = await reviewInstalled(
      workspace,
      readLedger(workspace),
      slotOf(workspace, "tidy"),
    );
    expect(review.changes?.comparable).toBe(true);
    expect((await refusal(restoreApproved(workspace, "tidy"))).message).toContain("never replaces");
    writeFiles(workspace.root, { ...LOCAL, "lib/a.ts": "// Edited" });
    expect(await statuses(workspace)).toEqual({ tidy: "changed" });
  });

  it("needs approval again for its own options, and is switched off at once", async () => {
    const workspace = project(LOCAL, TIDY);
    await enable(workspace, "tidy");
    declare(workspace, TIDY, { plugin: "acme.tool.other", options: { x: 1 } });
    expect(await mayRun(workspace, "tidy")).toBe(true);
    declare(workspace, TIDY, { plugin: "acme.tool.tidy", options: { x: 1 } });
    expect(await mayRun(workspace, "tidy")).toBe(false);
    declare(workspace, TIDY, { package: TIDY, options: { x: 1 } });
    expect(await mayRun(workspace, "tidy")).toBe(false);
    expect(await listExtensions(workspace)).toMatchObject([
      { status: "enabled", awaitsTrust: true },
    ]);
    await enable(workspace, "tidy");
    expect(await mayRun(workspace, "tidy")).toBe(true);
    expect((await listExtensions(workspace))[0]).not.toHaveProperty("awaitsTrust");

    declare(workspace, TIDY, { package: TIDY, enabled: false });
    expect(await statuses(workspace)).toEqual({ tidy: "disabled" });
    expect((await refusal(enable(workspace, "tidy"))).code).toBe("denied");
    declare(workspace);
    expect(await statuses(workspace)).toEqual({ tidy: "missing" });
  });

  it("is out of service while the settings are broken, which harms nothing else", async () => {
    const workspace = project(LOCAL, TIDY);
    await enable(workspace, "tidy");
    await install(workspace, skillFolder("notes"));
    writeFiles(workspace.root, { [SETTINGS]: "{" });
    expect(await statuses(workspace)).toEqual({
      "codework-settings": "invalid",
      notes: "enabled",
      tidy: "missing",
    });
    const { code } = await refusal(removeExtensions(workspace, ["codework-settings"]));
    expect([code, existsSync(join(workspace.root, SETTINGS))]).toEqual(["invalid-config", true]);
  });

  it("is watched with its imports, from when it is declared", async () => {
    const workspace = scratchWorkspace();
    writeFiles(workspace.root, LOCAL);
    const seen: (string | null | undefined)[] = [];
    const look = async () => seen.push((await listExtensions(workspace))[0]?.digest);
    onTestFinished(watchWorkspace(workspace, look, (error) => expect.fail(String(error))));
    const untilSeen = async () => {
      const digest = (await listExtensions(workspace))[0]?.digest;
      await vi.waitFor(() => expect(seen).toContain(digest), { timeout: 5000 });
    };
    await untilSeen();
    declare(workspace, TIDY);
    await untilSeen();
    for (const text of ["// Once", "// Twice"]) {
      writeFiles(workspace.root, { "lib/a.ts": text });
      await untilSeen();
    }
  });
});

describe("add and remove", () => {
  const WRITTEN = '\ufeff{\r\n  // Ours\r\n  "plugins": [\r\n    "other", // Kept\r\n  ],\r\n}\r\n';

  async function add(workspace: Workspace, digest?: string) {
    const source = join(workspace.root, "plugins/tidy.ts");
    const plan = await planAddition(contextIn(workspace), { source });
    return plan.carryOut({ consent: consentTo(digest ?? (await plan.show()).review.digest) });
  }

  it("keep the rest of the settings byte for byte, and the plugin's files", async () => {
    const workspace = project({ ...LOCAL, [SETTINGS]: WRITTEN });
    const text = () => readFileSync(join(workspace.root, SETTINGS), "utf8");
    await add(workspace);
    await add(workspace);
    expect(text()).toBe(WRITTEN.replace("Kept", `Kept\r\n    "${TIDY}",`));
    expect(await mayRun(workspace, "tidy")).toBe(true);
    await removeExtensions(workspace, ["tidy"]);
    expect(text()).toBe(WRITTEN);
    expect(readdirSync(join(workspace.root, "plugins"))).toEqual(["tidy.ts"]);
  });

  it("write nothing for a wrong digest, a taken id or a linked folder", async () => {
    const workspace = scratchWorkspace();
    writeFiles(workspace.root, { ...LOCAL, "lib/tidy.js": PLUGIN });
    expect((await refusal(add(workspace, "0".repeat(64)))).code).toBe("digest-mismatch");
    expect(existsSync(join(workspace.root, ".codework"))).toBe(false);
    declare(workspace, "../lib/tidy.js");
    expect((await refusal(add(workspace))).code).toBe("name-taken");
    rmSync(join(workspace.root, ".codework"), { recursive: true });
    symlinkSync(scratchFolder(), join(workspace.root, ".codework"), "junction");
    expect((await refusal(add(workspace))).code).toBe("unsafe-path");
  });
});

describe("install", () => {
  async function registryWithTidy() {
    const registry = await serveRegistry();
    const needs = { dependencies: { pad: "^1", effect: "4" } };
    registry.publish({ name: "pad", version: "1.0.0" }, { "index.js": "" });
    for (const version of ["1.0.0", "2.0.0"]) {
      registry.publish(
        { name: "tidy", version, ...needs },
        { "index.js": `import "pad"; ${PLUGIN}` },
      );
    }
    return registry;
  }

  it("fetches what is declared, disabled, which listing never does", async () => {
    const registry = await registryWithTidy();
    const { spec } = localRepository("all", { "lint/index.js": PLUGIN });
    const workspace = project({}, "tidy@^1", `${spec}#main::path:lint`, "absent", "x@npm:y");
    const rows = await listExtensions(workspace);
    expect(rows.map(({ status }) => status)).toEqual(["missing", "missing", "missing", "invalid"]);
    expect(hintText(rows[2]?.error?.hint)).toContain("plugseal install");
    expect(hintText((await refusal(mayRun(workspace, "tidy"))).hint)).toContain("plugseal install");
    const checks = await checkExtensions(workspace);
    expect(hintText(checks.find(({ id }) => id.endsWith(":tidy"))?.hint)).toContain(
      "plugseal install",
    );
    expect(registry.requests).toEqual([]);

    const { fetched, failed } = await installDeclared(workspace, newAccess());
    expect(fetched).toMatchObject([
      { id: "lint", status: "disabled" },
      { id: "tidy", status: "disabled", version: "1.0.0" },
    ]);
    expect(failed.map(({ id }) => id)).toEqual(["absent", "x-npm-y"]);
    expect((await installDeclared(workspace, newAccess())).fetched).toEqual([]);

    await enable(workspace, "tidy");
    declare(workspace, "tidy@^2");
    expect((await installDeclared(workspace, newAccess())).fetched).toMatchObject([
      { id: "tidy", status: "disabled", version: "2.0.0" },
    ]);
  });

  it("fetches a folder on GitHub with its dependencies, once", async () => {
    await registryWithTidy();
    (await serveGitHub()).create("acme/plugins", {
      "proc/package.json": JSON.stringify({ name: "proc", dependencies: { pad: "^1" } }),
      "proc/index.js": `import "pad"; ${PLUGIN}`,
    });
    const workspace = project({}, "github:acme/plugins#main::path:proc");
    expect((await installDeclared(workspace, newAccess())).fetched).toMatchObject([{ id: "proc" }]);
    expect(existsSync(join(workspace.root, ".codeagent/plugins/proc/node_modules/pad"))).toBe(true);
    expect((await installDeclared(workspace, newAccess())).unchanged).toMatchObject([
      { id: "proc" },
    ]);
  });

  it("pins dependencies: a newer one is an update, and a lockfile gets the old one", async () => {
    const registry = await registryWithTidy();
    const workspace = project({}, "tidy");
    const [{ digest }] = (await installDeclared(workspace, newAccess())).fetched;
    await writeLockfile(workspace);
    registry.publish({ name: "pad", version: "1.1.0" }, { "index.js": "" });
    expect(await checkForUpdates(workspace, newAccess())).toMatchObject([{ status: "outdated" }]);

    const lockfile = readFileSync(join(workspace.root, "plugseal.lock.json"));
    const clone = project({ "plugseal.lock.json": lockfile }, "tidy");
    await installFromLockfile(clone, newAccess());
    expect((await installDeclared(clone, newAccess())).unchanged).toMatchObject([{ digest }]);
  });

  it("completes a committed folder whose dependencies git ignored", async () => {
    await registryWithTidy();
    const first = project({}, "tidy");
    const [{ digest, location }] = (await installDeclared(first, newAccess())).fetched;
    const committed = ["index.js", "package.json"].map((name) => [
      `${location}/${name}`,
      readFileSync(join(first.root, location, name)),
    ]);
    const clone = project(Object.fromEntries(committed), "tidy");
    expect((await installDeclared(clone, newAccess())).fetched).toMatchObject([{ digest }]);
  });
});
