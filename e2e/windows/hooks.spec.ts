import { readdirSync } from "node:fs";
import { win32 } from "node:path";
import { denialIn } from "../../electron/testing/denial.ts";
import { bashCall, hookLine, writeGuard } from "./packages.ts";
import { SHELLS } from "./shells.ts";
import { expect, test, type Windows } from "./windows.ts";

const SILENCE = { code: 0, stdout: "", stderr: "" };
const DANGER = "rm -rf 构建";

function editLauncher(windows: Windows, from: string, to: string): void {
  const script = windows.read(windows.launcher);
  expect(script).toContain(from);
  windows.write(".", { [windows.launcher]: script.replace(from, to) });
}

for (const [name, shell] of Object.entries(SHELLS)) {
  test(`${name} runs Codex's hook, and keeps each denial`, async ({ windows }) => {
    await windows.install(writeGuard(windows));
    await windows.plugseal("link", "codex");
    const line = hookLine(windows, windows.project, ".codex/hooks.json");
    const call = (command: string) => shell(windows, line, bashCall(windows.project, command));
    const denial = async (command: string) => {
      const { code, stdout, stderr } = await call(command);
      expect(code, stderr).toBe(0);
      return denialIn(stdout);
    };
    expect(await call("dir")).toEqual(SILENCE);
    expect(await denial(DANGER)).toContain(`Too destructive: ${DANGER}`);
    expect(await denial("plugseal.cmd disable careful")).toContain("read-only commands");
    editLauncher(windows, "plugseal.cjs", "moved.cjs");
    expect(await denial("dir")).toContain("a guard that you approved");
  });

  test(`${name} runs the hook of a plugin in Claude Code`, async ({ windows }) => {
    await windows.install(writeGuard(windows));
    await windows.plugseal("link", "claude");
    const [file = ""] = readdirSync(windows.outside(windows.plugsealHome), {
      recursive: true,
      encoding: "utf8",
    }).filter((path) => path.endsWith("hooks/hooks.json"));
    const env = { CLAUDE_PLUGIN_ROOT: win32.join(windows.plugsealHome, file, "../..") };
    const line = hookLine(windows, windows.plugsealHome, file);
    const call = (command: string) => shell(windows, line, bashCall(windows.project, command), env);
    expect(await call("dir")).toEqual(SILENCE);
    const { code, stdout } = await call(DANGER);
    expect([code, denialIn(stdout)]).toEqual([0, `Too destructive: ${DANGER}`]);
  });

  test(`${name} finds a project that has signs in its name`, async ({ windows }) => {
    for (const folder of ["Li's (1) 钱$", `C:\\R&D^${name}`, "$(exit) `a “b” %OS%"]) {
      const project = windows.write(folder, { ".git/HEAD": "" });
      const { digest, boundaries } = await windows.plugseal("review", writeGuard(windows));
      const there = (...args: string[]) => windows.plugseal(...args, "-C", project);
      await there("install", writeGuard(windows), "--accept", digest);
      await there("approve", "careful", boundaries[0].id, "--accept", boundaries[0].hash);
      await there("link", "codex");
      const line = hookLine(windows, project, ".codex/hooks.json");
      const { stdout } = await shell(windows, line, bashCall(project, DANGER));
      expect(denialIn(stdout), folder).toContain("Too destructive");
    }
  });
}

test("the launcher finds another Node, blocks only for a guard, and is repaired", async ({
  windows,
}) => {
  const launch = (words: string, input = "") =>
    windows.run(`"${windows.launcher}" ${words}`, { input });
  const hook = (event: string) => launch(`hook --agent codex --event ${event}`, "{}");
  await windows.install(writeGuard(windows));
  await windows.plugseal("link", "codex");
  editLauncher(windows, "nodejs", "gone");
  expect((await launch("list")).stdout).toContain("careful");
  expect((await launch("frobnicate")).code).toBe(2);

  editLauncher(windows, "plugseal.cjs", "moved.cjs");
  expect(denialIn((await hook("PreToolUse")).stdout)).toContain("a guard that you approved");
  expect(await hook("UserPromptSubmit")).toMatchObject({ code: 1, stdout: "" });
  expect((await windows.cli(["doctor"])).code).toBe(1);
  await windows.plugseal("doctor", "--fix");
  expect((await launch("list")).stdout).toContain("careful");
});
