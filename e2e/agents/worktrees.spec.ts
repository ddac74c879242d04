import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { bash, exec, expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const skill = (name: string) => `---\nname: ${name}\ndescription: About ${name}.\n---\nWork.\n`;

async function git(machine: Machine, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const { code, stdout, stderr } = await machine.run(["git", ...identity, ...args]);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** A linked project with a lone skill, and a plugin with a skill and a guard. */
async function project(rig, agent: string, { committed = true } = {}) {
  const machine: Machine = await rig.machine();
  const guard = { type: "command", command: "echo Not today >&2; exit 2" };
  const hooks = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [guard] }] } };
  await machine.install(
    rig.plugin("kit", { "skills/inner/SKILL.md": skill("inner"), "hooks/hooks.json": hooks }),
  );
  writeFile(join(rig.root, "tidy", "SKILL.md"), skill("tidy"));
  await machine.install(join(rig.root, "tidy"));
  await machine.plugseal("link", agent);
  if (committed) {
    await git(machine, "add", "-A");
  }
  await git(machine, "commit", "--allow-empty", "-m", "First");
  return machine;
}

for (const committed of [true, false]) {
  const title = `with .codeagent ${committed ? "" : "not "}committed`;

  test(`Codex's first session in a worktree has skills and guards, ${title}`, async ({ rig }) => {
    const machine = await project(rig, "codex", { committed });
    await trustCodexHooks(machine);
    const cwd = join(rig.root, "my tree");
    await git(machine, "worktree", "add", "-b", "fix", cwd);
    const revoke = async () => {
      await machine.plugseal("disable", "kit");
      return exec("echo Fr''ee");
    };
    const session = await machine.codex({ cwd, script: [exec("true"), revoke] });
    expect(session.init.skills).toEqual(expect.arrayContaining(["kit:inner", "tidy"]));
    expect(session.results[0].text).toContain("Not today");
    expect(session.results[1].text).toContain("Free");
    expect(await git(machine, "-C", cwd, "status", "--porcelain")).toBe("");
    expect((await machine.cli(["verify"], { cwd })).code).toBe(0);
  });

  test(`claude --worktree has skills and guards, ${title}`, async ({ rig }) => {
    const machine = await project(rig, "claude", { committed });
    if (committed) {
      // With a skills folder of its own, a worktree is not given the main checkout's.
      writeFile(join(machine.project, ".claude/skills/ours/SKILL.md"), skill("ours"));
      await git(machine, "add", "-A");
      await git(machine, "commit", "-m", "Second");
    }
    const revoke = async () => {
      await machine.plugseal("disable", "kit");
      return bash("echo Free in $PWD");
    };
    const session = await machine.claude({
      args: ["--worktree", "fix"],
      script: [bash("true"), revoke],
    });
    expect(session.init.skills).toEqual(expect.arrayContaining(["kit:inner", "tidy"]));
    expect(session.results[0].text).toContain("Not today");
    expect(session.results[1].text).toMatch(/Free in .*worktrees\/fix/);
  });
}

test("a branch's other bytes do not reach Claude Code, and its own plugin does", async ({
  rig,
}) => {
  const machine = await project(rig, "claude");
  const cwd = join(rig.root, "my tree");
  await git(machine, "worktree", "add", "-b", "fix", cwd);
  appendFileSync(join(cwd, ".codeagent/skills/tidy/SKILL.md"), "Branch.\n");
  const extra = rig.plugin("extra", { "skills/more/SKILL.md": skill("more") });
  await machine.install(extra, { flags: ["-C", cwd] });
  const useTidy = { tool: "Skill", input: { skill: "tidy" } };
  const there = await machine.claude({ cwd, script: [bash("true"), useTidy] });
  expect(there.init.skills.filter((name) => name.includes(":"))).toEqual([
    "extra:more",
    "kit:inner",
  ]);
  expect(there.received).not.toContain("Branch.");
  // Where a worktree has no skills folder, Claude Code reads the main checkout's.
  expect(there.received).toContain(join(machine.project, ".claude/skills/tidy"));
  expect(there.results[0].text).toContain("Not today");
  const here = await machine.claude();
  expect(here.init.skills.filter((name) => /inner|more|tidy/.test(name))).toEqual([
    "kit:inner",
    "tidy",
  ]);
});

test("codex --worktree has guards and hears of skills, once .codex is committed", async ({
  rig,
}) => {
  const machine = await project(rig, "codex");
  writeFile(join(machine.project, ".codex", ".gitkeep"), "");
  await git(machine, "add", "-A");
  await git(machine, "commit", "-m", "Second");
  await trustCodexHooks(machine);
  const session = await machine.codex({ args: ["--worktree"], script: [exec("true")] });
  expect(session.results[0].text).toContain("Not today");
  expect(session.received).toContain(".agents/skills/tidy");
});

test("with core.hooksPath, Codex has guards in a new worktree once .codex is committed", async ({
  rig,
}) => {
  const machine = await project(rig, "codex");
  writeFile(join(machine.project, ".codex", ".gitkeep"), "");
  await git(machine, "config", "core.hooksPath", ".husky/_");
  await git(machine, "add", "-A");
  await git(machine, "commit", "-m", "Second");
  await trustCodexHooks(machine);
  const cwd = join(rig.root, "my tree");
  await git(machine, "worktree", "add", "-b", "fix", cwd);
  const session = await machine.codex({ cwd, script: [exec("true")] });
  expect(session.results[0].text).toContain("Not today");
  expect(session.received).toContain(".agents/skills/tidy");
});
