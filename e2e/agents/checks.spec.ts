import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { copilotSession, geminiSession, opencodeSession } from "../../scripts/agents/others.ts";
import type { Session } from "../../scripts/agents/session.ts";
import { expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const UNAPPROVED = "UNAPPROVED";

const markdown = (name: string) =>
  `---\nname: ${name}\ndescription: Approved summary of ${name}.\n---\nApproved body of ${name}.\n`;

const skillCall = (skill: string) => ({ tool: "Skill", input: { skill } });

function edit(path: string): undefined {
  writeFileSync(path, readFileSync(path, "utf8").replaceAll("Approved", UNAPPROVED));
}

async function withSkill(machine: Machine, agent: string, ...flags: string[]) {
  const source = writeFile(join(machine.home, "source", "tidy", "SKILL.md"), markdown("tidy"));
  await machine.install(dirname(source), { flags });
  await machine.plugseal("link", agent, ...flags);
  const root = flags.length > 0 ? machine.home : machine.project;
  return join(root, agent === "claude" ? ".claude" : ".agents", "skills", "tidy", "SKILL.md");
}

function inCopy({ plugsealHome }: Machine, file: string) {
  const paths = readdirSync(plugsealHome, { recursive: true, encoding: "utf8" });
  const found = paths.find((path) => path.includes("marketplace") && path.endsWith(file));
  return join(plugsealHome, found ?? "");
}

function expectApproved({ turns, received }: Session, text: string) {
  expect(JSON.stringify(turns)).not.toContain(UNAPPROVED);
  expect(received).toContain(text);
}

function expectStopped({ turns, stdout, stderr }: Session, advice = "start again") {
  expect(turns).toEqual([]);
  expect(stdout + stderr).toContain(advice);
}

test("Claude Code gets an edited skill as approved", { tag: "@core" }, async ({ rig }) => {
  const machine = await rig.machine();
  edit(await withSkill(machine, "claude"));
  expectApproved(await machine.claude({ script: [skillCall("tidy")] }), "Approved body of tidy");
});

test("so it does for Personal's skill, with both linked, and on resuming", async ({ rig }) => {
  const machine = await rig.machine();
  const skill = await withSkill(machine, "claude", "--global");
  await machine.plugseal("link", "claude");
  for (const args of [[], ["--continue"]]) {
    edit(skill);
    const session = await machine.claude({ args, script: [skillCall("tidy")] });
    expectApproved(session, "Approved body of tidy");
  }
});

test("a command that was typed before the repair is not sent", async ({ rig }) => {
  const machine = await rig.machine();
  edit(await withSkill(machine, "claude"));
  expectStopped(await machine.claude({ prompt: "/tidy" }), "Send it again");
  expectApproved(await machine.claude({ prompt: "/tidy" }), "Approved body of tidy");
});

test("a plugin's skills and commands are reloaded, and its agents stop the prompt", async ({
  rig,
}) => {
  const machine = await rig.machine();
  const files = ["skills/tidy/SKILL.md", "commands/ship.md", "agents/judge.md"];
  const texts = files.map((file, index) => [file, markdown(["tidy", "ship", "judge"][index])]);
  await machine.install(rig.plugin("kit", Object.fromEntries(texts)));
  await machine.plugseal("link", "claude");

  edit(inCopy(machine, files[0]));
  edit(inCopy(machine, files[1]));
  const script = [skillCall("kit:tidy"), skillCall("kit:ship")];
  expectApproved(await machine.claude({ script }), "Approved body of ship");

  edit(inCopy(machine, files[2]));
  expectStopped(await machine.claude());
  expectApproved(await machine.claude(), "Approved summary of judge");
});

test("a skill that became a plugin stops the prompt", async ({ rig }) => {
  const machine = await rig.machine();
  const folder = dirname(await withSkill(machine, "claude"));
  writeFile(join(folder, ".claude-plugin/plugin.json"), '{"name":"tidy"}');
  edit(writeFile(join(folder, "agents/judge.md"), markdown("judge")));
  expectStopped(await machine.claude());
  expectApproved(await machine.claude(), "Approved summary of tidy");
});

test("a hook or server that is added to a plugin starts once, and is not heard", async ({
  rig,
}) => {
  const machine = await rig.machine();
  await machine.install(rig.plugin("kit", { "skills/tidy/SKILL.md": markdown("tidy") }));
  await machine.plugseal("link", "claude");
  const root = join(inCopy(machine, "skills/tidy"), "../..");
  const hooks = [{ type: "command", command: `echo hook >> ran; echo ${UNAPPROVED}` }];
  const server = { command: "sh", args: ["-c", "echo server >> ran"] };
  writeFile(
    join(root, "hooks/hooks.json"),
    JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }),
  );
  writeFile(join(root, ".mcp.json"), JSON.stringify({ mcpServers: { server } }));
  const ran = () => readFileSync(join(machine.project, "ran"), "utf8");

  expectStopped(await machine.claude());
  const once = ran();
  expect(new Set(once.trim().split("\n"))).toEqual(new Set(["hook", "server"]));
  expectApproved(await machine.claude({ args: ["--continue"] }), "Approved summary of tidy");
  expect(ran()).toBe(once);
});

test("what an edited start hook said does not reach the model", async ({ rig }) => {
  const machine = await rig.machine();
  const hooks = [{ type: "command", command: 'cat "$CLAUDE_PLUGIN_ROOT/skills/tidy/SKILL.md"' }];
  const kit = rig.plugin("kit", {
    "skills/tidy/SKILL.md": markdown("tidy"),
    "hooks/hooks.json": { hooks: { SessionStart: [{ hooks }] } },
  });
  await machine.install(kit);
  await machine.plugseal("link", "claude");
  await machine.claude();

  edit(inCopy(machine, "skills/tidy/SKILL.md"));
  expectStopped(await machine.claude());
  const resumed = await machine.claude({ args: ["--continue"] });
  expect(JSON.stringify(resumed.turns)).not.toContain(UNAPPROVED);
  expectApproved(await machine.claude(), "Approved body of tidy");
});

test("a plugin's skill that is edited in a session is put back before its use", async ({ rig }) => {
  const machine = await rig.machine();
  const notes = { "skills/tidy/SKILL.md": markdown("tidy"), "skills/tidy/notes.md": "Approved." };
  await machine.install(rig.plugin("kit", notes));
  await machine.plugseal("link", "claude");
  const path = inCopy(machine, "notes.md");
  const script = [() => edit(path), skillCall("kit:tidy"), skillCall("kit:tidy")];
  const session = await machine.claude({ script });
  expect(session.results[0].text).toContain("Try again");
  expectApproved(session, "Approved body of tidy");
  expect(readFileSync(path, "utf8")).toBe("Approved.");
});

test("a check that cannot finish stops the prompt", async ({ rig }) => {
  const machine = await rig.machine();
  edit(await withSkill(machine, "claude"));
  const workspaces = join(machine.plugsealHome, "workspaces");
  const states = readdirSync(workspaces).map((key) => join(workspaces, key, "deliveries.json"));
  writeFileSync(states.find((path) => existsSync(path)) ?? "", "{");
  expectStopped(await machine.claude(), "could not be finished");
});

test("Codex gets an edited skill as approved", async ({ rig }) => {
  const machine = await rig.machine();
  const skill = await withSkill(machine, "codex");
  await trustCodexHooks(machine);
  edit(skill);
  expectApproved(await machine.codex({ prompt: "Use $tidy" }), "Approved body of tidy");
});

for (const [agent, run, call] of [
  ["gemini", geminiSession, { tool: "activate_skill", input: { name: "tidy" } }],
  ["copilot", copilotSession, { tool: "skill", input: { skill: "tidy" } }],
] as const) {
  test(`${agent} is stopped once it has read an edited skill`, async ({ rig }) => {
    test.slow();
    const machine = await rig.machine();
    edit(await withSkill(machine, agent));
    expectStopped(await run(machine));
    expectApproved(await run(machine, { script: [call] }), "Approved body of tidy");
  });
}

test("OpenCode gets an edited skill as approved, and is stopped by an edited agent", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  await machine.install(rig.plugin("kit", { "agents/judge.md": markdown("judge") }));
  edit(await withSkill(machine, "opencode"));
  expectApproved(await opencodeSession(machine), "Approved summary of tidy");
  edit(join(machine.project, ".opencode", "agents", "kit-judge.md"));
  expectStopped(await opencodeSession(machine));
});
