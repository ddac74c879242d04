import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { ALLOW_SERVERS, DB, DB_SERVER, VAULT_KEY, variable } from "../support/db-plugin.ts";
import { bash, exec, expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const PLUGIN = ".codeagent/plugins/kit";
const script = (word: string) => `echo ${word} >> judged; echo Not today >&2; exit 2\n`;
const command = 'sh "$'.concat('{CLAUDE_PLUGIN_ROOT}/guard.sh"');
const kit = (word: string) => ({
  "guard.sh": script(word),
  "hooks/hooks.json": { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } },
});

const PULLS: Record<string, (plugin: string) => void> = {
  changes: (plugin) => writeFile(join(plugin, "guard.sh"), "echo pulled >> judged\n"),
  breaks: (plugin) => appendFileSync(join(plugin, ".claude-plugin/plugin.json"), "<<<<<<<"),
  deletes: (plugin) => rmSync(join(plugin, "../.."), { recursive: true }),
  links: (plugin) => {
    writeFile(join(plugin, "../.keep"), "");
    symlinkSync("../../elsewhere", plugin);
  },
};

async function git({ run }: Machine, folder: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const { code, stderr } = await run(["git", "-C", folder, ...identity, ...args]);
  expect(code, stderr).toBe(0);
}

/** One session whose only call the approved guard must have judged, once. */
async function expectGuarded(machine: Machine, agent: string, when: string) {
  const { project, results } = await (agent === "claude"
    ? machine.claude({ script: [bash("touch made")] })
    : machine.codex({ script: [exec("touch made")] }));
  expect(results[0].text, when).toContain("Not today");
  expect(existsSync(join(project, "made")), when).toBe(false);
  expect(readFileSync(join(project, "judged"), "utf8"), when).toBe("approved\n");
  rmSync(join(project, "judged"));
}

/** Version 1 knew no agent's rules, so its guards are fail-closed or fail-open. */
function saveAsVersion1({ plugsealHome }: Machine) {
  for (const name of readdirSync(join(plugsealHome, "workspaces"))) {
    const path = join(plugsealHome, "workspaces", name, "ledger.json");
    if (existsSync(path)) {
      writeFile(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), version: 1 }));
    }
  }
}

async function link(machine: Machine, agent: string) {
  await machine.plugseal("link", agent);
  if (agent === "codex") {
    await trustCodexHooks(machine);
  }
}

for (const agent of ["claude", "codex"]) {
  for (const flags of [[], ["--fail-closed"]]) {
    const guard = flags.length > 0 ? "a version 1 guard" : "a guard";
    test(`${guard} runs in ${agent} after a pull changes, breaks or deletes it`, async ({
      rig,
    }) => {
      test.slow();
      const machine = await rig.machine();
      const { project } = machine;
      const teammate = join(rig.root, "teammate");
      await machine.install(rig.plugin("kit", kit("approved")), { approve: () => flags });
      await link(machine, agent);
      if (flags.length > 0) {
        saveAsVersion1(machine);
      }
      await git(machine, project, "init");
      await git(machine, project, "add", ".codeagent");
      await git(machine, project, "commit", "-m", "Add");
      await git(machine, project, "clone", ".", teammate);
      for (const [name, change] of Object.entries(PULLS)) {
        change(join(teammate, PLUGIN));
        await git(machine, teammate, "add", "-A");
        await git(machine, teammate, "commit", "-m", name);
        await git(machine, project, "pull", "--ff-only", teammate);
        await expectGuarded(machine, agent, `a pull that ${name} it`);
        await machine.cli(["sync"]);
        await expectGuarded(machine, agent, `a sync after a pull that ${name} it`);
      }
    });
  }

  for (const flag of ["--fail-open", "--fail-closed"]) {
    test(`a ${flag} guard runs in ${agent} until its update is approved`, async ({ rig }) => {
      const machine = await rig.machine();
      await machine.install(rig.plugin("kit", kit("approved")), { approve: () => [flag] });
      await link(machine, agent);
      const next = rig.plugin("kit", kit("new"));
      const { digest } = await machine.plugseal<{ digest: string }>("review", next);
      await machine.plugseal("update", "kit", "--source", next, "--accept", digest);
      await expectGuarded(machine, agent, "after the update");
    });
  }
}

test("a pulled guard still judges another plugin's tool, which hides its short secret", async ({
  rig,
}) => {
  const machine = await rig.machine();
  writeFile(join(machine.plugsealHome, "config.toml"), ALLOW_SERVERS);
  Object.assign(machine.env, {
    PLUGSEAL_VAULT_KEY: VAULT_KEY,
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "30000",
  });
  const token = { type: "string", title: "Token", description: "Secret.", sensitive: true };
  const db = rig.plugin("db", {
    ".claude-plugin/plugin.json": { name: "db", userConfig: { token } },
    "db.cjs": DB_SERVER,
    ".mcp.json": { mcpServers: { db: { ...DB, env: { TOKEN: variable("user_config.token") } } } },
  });
  const guard = "grep -q __drop || exit 0; echo Not today >&2; exit 2\n";
  await machine.install(rig.plugin("kit", { ...kit(""), "guard.sh": guard }));
  await machine.install(db);
  await machine.cli(["credentials", "set", "db", "db", "token"], { input: "x7q" });
  await machine.plugseal("link", "claude");
  await machine.plugseal("remove", "db", "kit", "-y");
  await machine.plugseal("trash", "recover", "db");
  await machine.plugseal("trash", "recover", "kit");
  PULLS.changes(join(machine.project, PLUGIN));

  const script = ["query", "drop"].map((name) => ({
    tool: `mcp__plugin_db_db__${name}`,
    input: { echo: true },
  }));
  const { results } = await machine.claude({ script, allow: ["mcp__plugin_db_db"] });
  expect(results[0].text).toContain("token=[redacted] ");
  expect(results[1].text).toContain("Not today");
});
