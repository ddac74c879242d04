import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, stepsOf } from "../../testing/delivery.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, refusal, skillFolder, skillText, statuses } from "../../testing/workspace.ts";
import { openWorkspace, type Workspace } from "../base/workspace.ts";
import { launcherPath } from "../delivery/launcher.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../delivery/sync.ts";
import { vaultPath } from "../state/vault/vault-file.ts";
import { listExtensions } from "../trust/list.ts";
import { enableExtensions } from "./decisions/enable.ts";
import { removeExtensions } from "./decisions/remove.ts";
import { disableExtensions } from "./disable.ts";
import { fix } from "./doctor/fix.ts";
import { verifyWorkspace } from "./verify.ts";

const SKILL = ".codeagent/skills/tidy/SKILL.md";
const delivered = ({ root }: Workspace, id = "tidy") =>
  existsSync(join(root, ".agents/skills", id));

function commitAll(top: string) {
  git(top, "add", "-A");
  git(top, "commit", "--allow-empty", "-m", "Work");
}

async function project(inner = "") {
  const top = scratchFolder();
  git(top, "init");
  commitAll(top);
  mkdirSync(join(top, inner), { recursive: true });
  const workspace = openWorkspace(join(top, inner));
  await install(workspace, skillFolder("tidy"));
  commitAll(top);
  return { top, workspace };
}

/** Git's hooks are off, since the launcher starts the built CLI. */
function addWorktree(top: string, path = join(scratchFolder(), "tree"), at = "HEAD") {
  git(top, "-c", "core.hooksPath=/dev/null", "worktree", "add", "--detach", path, at);
  return path;
}

async function enable(workspace: Workspace, id = "tidy") {
  const { digest } = (await listExtensions(workspace)).find((row) => row.id === id);
  await enableExtensions(workspace, [{ name: id, digest, boundaries: [], publishers: [] }]);
}

test.each([
  ["beside the project", "", undefined],
  ["inside the project", "", ".claude/worktrees/x"],
  ["of a project in a subfolder", "apps/web", undefined],
])("a worktree %s shares approvals and links, and loses what is disabled", async (_, inner, at) => {
  const { top, workspace } = await project(inner);
  await linkAgent(workspace, "codex");
  const path = addWorktree(top, at && join(top, at));
  const tree = openWorkspace(join(path, inner));
  expect(tree.worktreeOf).toBe(workspace.root);
  expect(vaultPath(tree)).toBe(vaultPath(workspace));
  expect(await statuses(tree)).toEqual({ tidy: "enabled" });

  await syncDeliveries(tree);
  expect(delivered(tree)).toBe(true);
  expect(git(path, "status", "--porcelain")).toBe("");
  await disableExtensions(workspace, ["tidy"]);
  expect(delivered(tree)).toBe(false);
  await enable(tree);
  expect([delivered(workspace), delivered(tree)]).toEqual([true, true]);
  await unlinkAgent(tree, "codex");
  expect([delivered(workspace), delivered(tree)]).toEqual([false, false]);
});

test("nothing that travels makes a worktree", async () => {
  const { top } = await project();
  const copy = join(scratchFolder(), "copy");
  cpSync(addWorktree(top), copy, { recursive: true });
  expect(await statuses(openWorkspace(copy))).toEqual({ tidy: "disabled" });

  writeFiles(copy, {
    ".git": "gitdir: fake/.git/worktrees/x\n",
    "fake/.git/worktrees/x/gitdir": `${copy}/.git\n`,
    "fake/.git/worktrees/x/commondir": `${top}/.git\n`,
  });
  expect(await statuses(openWorkspace(copy))).toEqual({ tidy: "disabled" });
});

test("a submodule is no worktree", async () => {
  const [{ top }, other] = [await project(), await project()];
  git(top, "-c", "protocol.file.allow=always", "submodule", "add", other.top, "worktrees/lib");
  expect(await statuses(openWorkspace(join(top, "worktrees/lib")))).toEqual({ tidy: "disabled" });
});

test("a yes to other bytes stays in its worktree, and a disable reaches it", async () => {
  const { top, workspace } = await project();
  await linkAgent(workspace, "codex");
  const tree = openWorkspace(addWorktree(top));
  appendFileSync(join(tree.root, SKILL), "Branch.\n");
  expect(await statuses(tree)).toEqual({ tidy: "changed" });

  await enable(tree);
  await install(tree, skillFolder("extra"));
  const text = ({ root }) => readFileSync(join(root, ".agents/skills/tidy/SKILL.md"), "utf8");
  expect(text(tree)).toContain("Branch.");
  expect(text(workspace)).not.toContain("Branch.");
  expect(await statuses(tree)).toEqual({ extra: "enabled", tidy: "enabled" });
  expect(await statuses(workspace)).toEqual({ tidy: "enabled" });

  await disableExtensions(workspace, ["tidy"]);
  expect(await statuses(tree)).toEqual({ extra: "enabled", tidy: "disabled" });
  expect(delivered(tree)).toBe(false);
});

test("a worktree removes what it installed, and not what is the project's", async () => {
  const { top, workspace } = await project();
  const tree = openWorkspace(addWorktree(top));
  await install(tree, skillFolder("extra"));
  await removeExtensions(tree, ["extra"]);
  expect((await refusal(removeExtensions(tree, ["tidy"]))).message).toContain(workspace.root);
  expect(await statuses(tree)).toEqual({ tidy: "enabled" });
});

test("a worktree with a ledger of version 1 keeps it", async () => {
  const { top } = await project();
  const { root, stateFolder } = openWorkspace(addWorktree(top));
  const ledger = { version: 1, workspace: root, extensions: [], publishers: [] };
  writeFiles(stateFolder, { "ledger.json": JSON.stringify(ledger) });
  expect(openWorkspace(root).worktreeOf).toBeUndefined();
  expect(await statuses(openWorkspace(root))).toEqual({ tidy: "disabled" });
});

test("a branch without the extension gets the approved copy, and is not changed by it", async () => {
  const { top, workspace } = await project();
  await linkAgent(workspace, "codex");
  appendFileSync(join(top, SKILL), "Unapproved.\n");
  const tree = openWorkspace(addWorktree(top, undefined, "HEAD~1"));
  await syncDeliveries(tree);
  expect(await statuses(tree)).toEqual({ tidy: "enabled" });
  expect(readFileSync(join(tree.root, ".agents/skills/tidy/SKILL.md"), "utf8")).toBe(
    skillText("tidy"),
  );
  expect((await verifyWorkspace(tree)).refusal).toBeUndefined();
  expect(existsSync(join(tree.root, ".codeagent"))).toBe(false);

  await disableExtensions(tree, ["tidy"]);
  await enable(tree);
  expect(delivered(tree)).toBe(true);
});

test("the worktrees of a bare repository share with each other", async () => {
  const bare = join(scratchFolder(), "notes.git");
  git(scratchFolder(), "clone", "--bare", (await project()).top, bare);
  const first = openWorkspace(addWorktree(bare));
  await enable(first);
  await install(first, skillFolder("extra"));
  await linkAgent(first, "codex");
  const second = openWorkspace(addWorktree(bare));
  await syncDeliveries(second);
  expect([delivered(second), delivered(second, "extra")]).toEqual([true, true]);
  expect(existsSync(join(second.root, ".codex/hooks.json"))).toBe(true);
  expect(readdirSync(bare).filter((name) => name.startsWith("."))).toEqual([]);
  expect(existsSync(join(bare, "hooks/post-checkout"))).toBe(true);
  await disableExtensions(second, ["extra"]);
  expect(delivered(first, "extra")).toBe(false);
});

test("a removed worktree leaves nothing, and a later one of its name inherits nothing", async () => {
  const { top, workspace } = await project();
  await linkAgent(workspace, "codex");
  const exclude = () => readFileSync(join(top, ".git/info/exclude"), "utf8");
  const before = exclude();
  const tree = openWorkspace(addWorktree(top));
  await install(tree, skillFolder("extra"));
  git(top, "worktree", "remove", "--force", tree.root);
  await syncDeliveries(workspace);
  expect(exclude()).toBe(before);
  expect(existsSync(tree.stateFolder)).toBe(false);
  expect(await statuses(openWorkspace(addWorktree(top, tree.root)))).toEqual({ tidy: "enabled" });
});

test("a worktree stays one when its project is moved", async () => {
  const { top, workspace } = await project();
  await linkAgent(workspace, "codex");
  const path = addWorktree(top);
  await syncDeliveries(openWorkspace(path));
  const moved = join(scratchFolder(), "moved");
  renameSync(top, moved);
  git(moved, "worktree", "repair");
  const tree = openWorkspace(path);
  expect(await statuses(tree)).toEqual({ tidy: "enabled" });
  expect(stepsOf(await syncDeliveries(tree))).toEqual([]);
});

test("a worktree that is moved by hand stays one, and a copy in its stead does not", async () => {
  const { top, workspace } = await project();
  await linkAgent(workspace, "codex");
  const path = addWorktree(top);
  await syncDeliveries(openWorkspace(path));
  const [moved, copy] = [join(scratchFolder(), "moved"), join(scratchFolder(), "copy")];
  cpSync(path, copy, { recursive: true });
  renameSync(path, moved);
  expect(await statuses(openWorkspace(copy))).toEqual({ tidy: "disabled" });
  const tree = openWorkspace(moved);
  expect(await statuses(tree)).toEqual({ tidy: "enabled" });
  await syncDeliveries(tree);
  expect(delivered(tree)).toBe(true);
  await disableExtensions(workspace, ["tidy"]);
  expect(delivered(tree)).toBe(false);
});

test("doctor's repair writes git's hook for a link that has none", async () => {
  const { top, workspace } = await project();
  git(top, "config", "core.hooksPath", ".husky");
  await linkAgent(workspace, "codex");
  git(top, "config", "--unset", "core.hooksPath");
  expect((await fix(workspace)).join()).toContain("post-checkout");
});

test("git's hook is in the plan, runs before the user's, and goes with the link", async () => {
  const { top, workspace } = await project();
  const hook = join(top, ".git/hooks/post-checkout");
  const plan = await linkAgent(workspace, "codex");
  expect(stepsOf(plan)).toContain("write .git/hooks/post-checkout");
  await unlinkAgent(workspace, "codex");
  expect(existsSync(hook)).toBe(false);

  const own = "#!/bin/sh -eu\nexec touch mine\n";
  writeFileSync(hook, own, { mode: 0o755 });
  await linkAgent(workspace, "codex");
  writeFileSync(launcherPath(workspace.home), '#!/bin/sh\necho "$@" >asked; exit 1\n');
  const path = join(scratchFolder(), "tree");
  git(top, "worktree", "add", path);
  expect(readFileSync(join(path, "asked"), "utf8")).toBe("sync -C ./\n");
  expect(existsSync(join(path, "mine"))).toBe(true);
  git(top, "checkout", "-b", "other");
  expect(existsSync(join(top, "asked"))).toBe(false);
  await unlinkAgent(workspace, "codex");
  expect(readFileSync(hook, "utf8")).toBe(own);
});

test("hooks that are not a shell's, or that git keeps elsewhere, are left alone", async () => {
  const { top, workspace } = await project();
  const hook = join(top, ".git/hooks/post-checkout");
  git(top, "config", "core.hooksPath", ".husky");
  expect((await linkAgent(workspace, "codex")).notes.join()).toMatch(/core.hooksPath.*\.gitkeep/);
  expect(existsSync(hook) || existsSync(join(top, ".husky"))).toBe(false);

  git(top, "config", "--unset", "core.hooksPath");
  writeFileSync(hook, "#!/usr/bin/env python3\n", { mode: 0o755 });
  expect((await syncDeliveries(workspace)).notes.join()).toContain("not a shell script");
  expect(readFileSync(hook, "utf8")).toBe("#!/usr/bin/env python3\n");
});
