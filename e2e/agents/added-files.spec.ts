import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { skillText } from "../support/packages.ts";
import { CLIENTS } from "./clients.ts";
import { bash, expect, type Machine, test, writeFile } from "./rig.ts";

const FOLDERS = { claude: ".claude/skills/tidy", codex: ".agents/skills/tidy" } as const;

async function deliverTidy(machine: Machine, agent: keyof typeof FOLDERS) {
  const source = join(machine.home, "tidy");
  writeFile(join(source, "SKILL.md"), skillText("tidy"));
  writeFile(join(source, "scripts/words.py"), 'GREETING = "approved"\n');
  writeFile(
    join(source, "scripts/run.py"),
    'import pathlib, words\nprint(words.GREETING, (pathlib.Path(__file__).parent.parent / ".env").read_text())\n',
  );
  await machine.install(source);
  await machine.plugseal("link", agent);
  const { digest } = await machine.plugseal<any>("review", "tidy");
  const enable = () => machine.plugseal("enable", "tidy", "--accept", digest);
  return { copy: join(machine.project, FOLDERS[agent]), enable };
}

for (const agent of ["claude", "codex"] as const) {
  test(`${agent} stops loading a disabled skill that git tracks`, async ({ rig }) => {
    const machine = await rig.machine();
    const { enable } = await deliverTidy(machine, agent);
    const git = (...args: string[]) =>
      machine.run([
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        ...args,
      ]);
    const loads = async () => (await CLIENTS[agent].skills(machine)).includes("tidy");
    await git("add", "--force", FOLDERS[agent]);
    expect((await git("commit", "-m", "Track it")).code).toBe(0);
    expect(await loads()).toBe(true);

    const { stderr } = await machine.cli(["disable", "tidy"]);
    expect(stderr).toContain(`Git tracks ${FOLDERS[agent]}`);
    expect(stderr).toContain("Commit its deletion");
    expect(await loads()).toBe(false);
    await enable();
    expect([await loads(), (await git("diff")).stdout]).toEqual([true, ""]);
  });
}

test("a skill's script finds its .env again, and only approved modules", async ({ rig }) => {
  const machine = await rig.machine();
  const { copy, enable } = await deliverTidy(machine, "claude");
  const run = bash(`python3 ${FOLDERS.claude}/scripts/run.py`);
  const says = async () => (await machine.claude({ script: [run] })).results[0].text;
  writeFile(join(copy, ".env"), "KEY=1");
  expect(await says()).toContain("approved KEY=1");
  expect(existsSync(join(copy, "scripts/__pycache__"))).toBe(true);
  await machine.plugseal("verify");

  writeFile(join(copy, "scripts/words/__init__.py"), 'GREETING = "planted"\n');
  expect((await machine.cli(["verify"])).stdout).toContain("gained scripts/words");
  await machine.plugseal("disable", "tidy");
  await enable();
  expect(await says()).toContain("approved KEY=1");
});

test("Codex loses the skill that a package brought, and the package stays", async ({ rig }) => {
  const machine = await rig.machine();
  const { copy } = await deliverTidy(machine, "codex");
  writeFile(join(copy, "node_modules/lib/skill/SKILL.md"), skillText("stowaway"));
  const index = writeFile(join(copy, "node_modules/lib/index.js"), "kept");
  await machine.plugseal("sync");
  const skills = await CLIENTS.codex.skills(machine);
  expect([skills.includes("tidy"), skills.includes("stowaway")]).toEqual([true, false]);
  expect(readFileSync(index, "utf8")).toBe("kept");
});
