import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DB, DB_SERVER } from "../support/db-plugin.ts";
import { bash, expect, test, writeFile } from "./rig.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const ROOT = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");

const text = (name?: string, more = "") =>
  `---\n${name ? `name: ${name}\n` : ""}description: For a test.\n${more}---\nDo the work.\n`;
const hook = (command: string) => [{ hooks: [{ type: "command", command }] }];
const prefixed = (names: string[]) => names.filter((name) => name.includes(":"));
const listing = ({ init }) => [init.skills, init.commands, init.agents].map(prefixed);

const STANDARD = {
  "skills/a/SKILL.md": text("a"),
  "commands/c.md": text(),
  "agents/g.md": text("g"),
};

/** Its skill, and the log that its guard writes beside itself and in the project, name the version. */
const versioned = (version: string) => ({
  [`skills/${version}/SKILL.md`]: text(),
  "hooks/hooks.json": { hooks: { PreToolUse: hook(`${ROOT}/hooks/guard.sh`) } },
  "hooks/guard.sh": `#!/bin/sh\necho ${version} | tee -a "$(dirname "$0")/own.log" >> fired.log\n`,
});

function fired(project: string) {
  const log = join(project, "fired.log");
  const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
  rmSync(log, { force: true });
  return lines;
}

test("odd layouts are listed as by hand", { tag: "@core" }, async ({ rig }) => {
  const bare = rig.plugin("bare", STANDARD);
  rmSync(join(bare, ".claude-plugin"), { recursive: true });
  const plugins = [
    bare,
    rig.plugin("odd", {
      [MANIFEST]: { name: "Ödd_ø", novelty: true },
      "skills/folder/SKILL.md": text("other"),
      "skills/Odd Näme.x/SKILL.md": text(),
      "skills/group/deep/SKILL.md": text(),
      "skills/plain/SKILL.md": "No frontmatter.",
      "skills/one/SKILL.md": text("twin"),
      "skills/two/SKILL.md": text("twin"),
      "commands/README.md": "About the commands.",
      "commands/git/commit.md": text(),
      "commands/git-commit.md": text(),
      "commands/like/SKILL.md": text(),
      "commands/like/notes.md": text(),
      "agents/README.md": "About the agents.",
      "agents/team/lead.md": text("chief", "permissionMode: acceptEdits\n"),
      "output-styles/terse.md": text("terse"),
    }),
    rig.plugin("paths", {
      ...STANDARD,
      [MANIFEST]: {
        name: "paths",
        skills: ["./x/one", "./more"],
        commands: ["./own", "./x/single.md"],
        agents: ["./x/team/z.md"],
      },
      "x/one/SKILL.md": text("uno"),
      "more/m/SKILL.md": text(),
      "own/deep/k.md": text(),
      "x/single.md": text(),
      "x/team/z.md": text(),
    }),
    rig.plugin("inline", {
      ...STANDARD,
      [MANIFEST]: {
        name: "inline",
        commands: { about: { source: "./README.md" }, hi: { content: "Say hi." } },
      },
      "README.md": "About.",
    }),
  ];
  const [byHand, through] = await rig.claudeBothWays(plugins, {
    approve: () => false,
    args: ["--settings", JSON.stringify({ outputStyle: "Ödd_ø:terse" })],
  });
  expect(listing(through)).toEqual(listing(byHand));
  expect(listing(through).flat()).toEqual(
    expect.arrayContaining([
      "bare:a",
      "Ödd_ø:README",
      "Ödd_ø:team:chief",
      "paths:uno",
      "inline:hi",
    ]),
  );
  expect([byHand, through].map(({ received }) => received.includes("Ödd_ø:terse"))).toEqual([
    true,
    true,
  ]);
});

test("a plugin's own code runs once it is approved, and not before", async ({ rig }) => {
  const lsp = { command: `${ROOT}/lsp.sh`, extensionToLanguage: { ".zz": "zz" } };
  const kit = rig.plugin("kit", {
    "bin/kit-tool": "#!/bin/sh\necho from-bin\n",
    ".lsp.json": { zz: lsp },
    "lsp.sh": '#!/bin/sh\necho lsp >> "$HOME/started.log"\n',
    "settings.json": { agent: "lead" },
    "agents/lead.md": "---\nname: lead\ndescription: Leads.\n---\nYou are the lead.",
    "workflows/ship.js": "export const meta = { name: 'ship', description: 'Ships.' };\n",
    "monitors/monitors.json": [{ name: "log", command: "true", description: "A log." }],
    "hooks/hooks.json": { modules: ["./module.js"] },
    "hooks/module.js": "export function register(on) {}\n",
  });
  const script = [bash("kit-tool")];
  const effects = ({ init, results, received, events }) => ({
    bin: results[0].text.includes("from-bin"),
    lsp: init.tools.includes("LSP"),
    settings: received.includes("You are the lead."),
    workflow: init.commands.includes("kit:ship"),
    errors: events.find(({ subtype }) => subtype === "init").plugin_errors,
  });
  const [byHand, through] = await rig.claudeBothWays([kit], { script });
  expect(effects(through)).toEqual({ bin: true, lsp: true, settings: true, workflow: true });
  expect(effects(byHand)).toEqual(effects(through));

  const machine = await rig.machine();
  await machine.install(kit, { approve: () => false });
  await machine.plugseal("link", "claude");
  const none = { bin: false, lsp: false, settings: false, workflow: false };
  expect(effects(await machine.claude({ script }))).toEqual(none);
});

test("a hook and a server stay off until they are approved", async ({ rig }) => {
  const kit = rig.plugin("kit", {
    ".mcp.json": { mcpServers: { db: DB } },
    "db.cjs": DB_SERVER,
    "hooks/hooks.json": { hooks: { SessionStart: hook("echo Hooked.") } },
  });
  for (const isApproved of [false, true]) {
    const machine = await rig.machine();
    await machine.install(kit, { approve: () => isApproved });
    await machine.plugseal("link", "claude");
    const { init, received } = await machine.claude();
    const hasServer = init.servers.some(({ name }) => name.includes("db"));
    expect([received.includes("Hooked."), hasServer]).toEqual([isApproved, isApproved]);
  }
});

test("each project gets its own version, and hides Personal's", async ({ rig }) => {
  const machine = await rig.machine();
  const [second, plain] = [await machine.addProject("second"), await machine.addProject("plain")];
  for (const [version, ...flags] of [["one"], ["two", "-C", second], ["personal", "--global"]]) {
    await machine.install(rig.plugin("kit", versioned(version!)), { flags });
    await machine.plugseal("link", "claude", ...flags);
  }
  const seen = async (cwd: string) => {
    const { init } = await machine.claude({ cwd, script: [bash("true")] });
    return [...prefixed(init.skills), ...fired(cwd)];
  };
  // Before the folder is trusted, too, so that no session is left without a guard.
  const trust = readFileSync(join(machine.home, ".claude.json"), "utf8");
  writeFile(join(machine.home, ".claude.json"), "{}");
  expect(await seen(second)).toEqual(["kit:two", "two"]);
  writeFile(join(machine.home, ".claude.json"), trust);
  expect(await seen(machine.project)).toEqual(["kit:one", "one"]);
  expect(await seen(second)).toEqual(["kit:two", "two"]);
  expect(await seen(plain)).toEqual(["kit:personal", "personal"]);
});

test("a guard outlasts an update and an edit of its plugin", { tag: "@core" }, async ({ rig }) => {
  const machine = await rig.machine();
  const source = rig.plugin("kit", versioned("one"));
  await machine.install(source);
  await machine.plugseal("link", "claude");
  async function update() {
    await machine.plugseal("verify");
    writeFile(join(source, "hooks/guard.sh"), versioned("two")["hooks/guard.sh"]);
    const { digest, boundaries } = await machine.plugseal<any>("review", source);
    await machine.plugseal("update", "kit", "--accept", digest);
    await machine.plugseal("approve", "kit", boundaries[0].id, "--accept", boundaries[0].hash);
    return bash("true");
  }
  await machine.claude({ script: [bash("true"), update] });
  expect(fired(machine.project)).toEqual(["one", "one"]);

  appendFileSync(
    join(machine.project, ".codeagent/plugins/kit/hooks/guard.sh"),
    "echo edited >> fired.log\n",
  );
  await machine.cli(["sync"]);
  const { init } = await machine.claude({ script: [bash("true")] });
  expect([prefixed(init.skills), fired(machine.project)]).toEqual([[], ["two"]]);
});
