import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, expect, test, writeFile } from "./rig.ts";

test("a guard reads its linked files, and litter does not stop it", async ({ rig }) => {
  const command = 'cat "$CLAUDE_PLUGIN_ROOT/docs/why.md" >&2; exit 2';
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] };
  const kit = rig.plugin("kit", {
    "hooks/hooks.json": { hooks },
    "commands/._hidden.md": "Unreviewed",
    "../docs/why.md": "Not today",
  });
  symlinkSync("../docs", join(kit, "docs"));
  execFileSync("git", ["init", "--quiet"], { cwd: join(kit, "..") });
  execFileSync("git", ["add", "."], { cwd: join(kit, "..") });

  const machine = await rig.machine();
  await machine.install(kit);
  await machine.plugseal("link", "claude");
  const installed = join(machine.project, ".codeagent/plugins/kit");
  writeFile(join(installed, ".DS_Store"), "Bud1");
  writeFile(join(installed, "commands/._later.md"), "Unreviewed");

  const session = await machine.claude({ script: [bash("touch made")] });
  expect(session.results[0].text).toContain("Not today");
  expect(JSON.stringify([session.init, session.received])).not.toMatch(/\._hidden|\._later/);
  await machine.plugseal("verify");
});
