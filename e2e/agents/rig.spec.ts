import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash, exec, expect, test } from "./rig.ts";

const CORE = { tag: "@core" };
const SKILL = "---\nname: greet\ndescription: Greets people.\n---\nSay hello.\n";
const GUARD = { type: "command", command: "if grep -q forbidden; then echo No >&2; exit 2; fi" };
const FILES = {
  "skills/greet/SKILL.md": SKILL,
  "hooks/hooks.json": { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [GUARD] }] } },
};

test("a program sees only loopback, and none of the tester's variables", CORE, async ({ rig }) => {
  const machine = await rig.machine();
  const probe = "JSON.stringify([Object.keys(os.networkInterfaces()), process.env])";
  const { stdout } = await machine.run(["node", "-p", probe]);
  expect(JSON.parse(stdout)).toEqual([["lo"], machine.env]);
});

for (const [bothWays, shell] of [
  ["claudeBothWays", bash],
  ["codexBothWays", exec],
] as const) {
  test(`${bothWays} follows the script, with the plugin loaded`, async ({ rig }) => {
    const between: number[] = [];
    const script = [shell("touch forbidden"), () => void between.push(1), shell("touch fine")];
    const sessions = await rig[bothWays]([rig.plugin("kit", FILES)], { script, withHooks: true });
    for (const { way, init, results, project } of sessions) {
      expect(init.skills, way).toContain("kit:greet");
      expect(results, way).toHaveLength(2);
      expect(existsSync(join(project, "forbidden")), way).toBe(false);
      expect(existsSync(join(project, "fine")), way).toBe(true);
    }
    expect(between).toHaveLength(2);
  });
}
