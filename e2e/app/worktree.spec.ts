import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";

test("the window says whose worktree a folder is", async ({ launch, sandbox }) => {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: sandbox.project, stdio: "pipe" });
  const tree = join(sandbox.project, "..", "fix");
  git("init");
  git("commit", "--allow-empty", "-m", "First");
  git("worktree", "add", tree);
  const { page, dialogs } = await launch();
  await button(page, "Open a project").click();
  await dialogs.pick(tree);
  await expect(button(page, "Worktree of project: fix")).toBeVisible();
});
