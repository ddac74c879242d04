import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../../testing/scratch.ts";
import { scratchWorkspace } from "../../../testing/workspace.ts";
import { openWorkspace, type Workspace } from "../../base/workspace.ts";
import { builtInTool } from "../tools/built-in.ts";

const USER = "[user]\nname = A O'B\nemail = a@example.test\n[github]\ntoken = hunter2\n";

function git(cwd: string, line: string) {
  execFileSync("git", line.split(" "), { cwd, env: { HOME: homedir(), PATH: process.env.PATH } });
}

function run(workspace: Workspace, command: string) {
  return builtInTool("bash").prepare({ command }, workspace).run();
}

describe.runIf(process.platform === "linux")("confined git", () => {
  beforeEach(() => void vi.stubEnv("XDG_CONFIG_HOME", undefined));

  test("commits as the user, leaves out what they ignore, and sees no token", async () => {
    const workspace = scratchWorkspace();
    const { root, home } = workspace;
    writeFiles(homedir(), { ".gitconfig": USER, ".config/git/ignore": ".env\n" });
    writeFiles(root, { ".env": "fake", "notes.txt": "" });
    git(root, "init -q");
    git(root, "config user.email work@example.test");
    const roots = `[sandbox_workspace_write]\nwritable_roots = ["${root}/.git"]\n`;
    writeFiles(home, { "config.toml": roots });
    const said = await run(
      workspace,
      "git add . && git commit -qm a && git show --name-only && git config -l && env",
    );
    expect(said).toMatch(/A O'B <work@example.test>.*notes\.txt/s);
    expect(said).not.toMatch(/hunter2|^\.env$/m);
  });

  test("reads a worktree's hidden repository, and no file that a project or a link names", async () => {
    const main = writeFiles(join(homedir(), ".dots"), { "notes.txt": "hunter2" });
    writeFiles(homedir(), {
      ".gitconfig": `${USER}[core]\nexcludesFile = ~/.gitignore\n`,
      ".ssh/key": "hunter2",
      ".ssh/ignore": "hunter2",
    });
    symlinkSync(".ssh/key", join(homedir(), ".gitignore"));
    git(main, "init -q");
    git(main, "commit -qm first --allow-empty");
    git(main, "worktree add -q ../tree");
    const command = "git log --format=%s; cat ~/.ssh/* ~/.dots/notes.txt 2>/dev/null; true";
    const tree = openWorkspace(join(homedir(), "tree"));
    expect((await run(tree, command)).trim()).toBe("first");
    git(main, "config core.excludesFile ~/.ssh/ignore");
    expect((await run(tree, command)).trim()).toBe("first");
  });
});
