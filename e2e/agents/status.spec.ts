import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeSession } from "../../scripts/agents/claude.ts";
import { agentCommand } from "../../scripts/agents/pinned.ts";
import { skillText } from "../support/packages.ts";
import { CLIENTS } from "./clients.ts";
import { expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const SERVER = `
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "db", version: "1" };
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }
    : { tools: [{ name: "ask", description: "Asks.", inputSchema: { type: "object" } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

const SKILL = { "skills/tidy/SKILL.md": skillText("tidy") };
const HOOK = {
  "hooks/hooks.json": {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: ": > ran" }] }] },
  },
};
const DB = {
  "db.cjs": SERVER,
  ".mcp.json": { mcpServers: { db: { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/db.cjs`] } } },
};

/** The kinds of part that `status` says the agent lacks. */
async function said(machine: Machine) {
  const { statuses } = await machine.plugseal<any>("status");
  const missing = statuses.flatMap(({ extension, state, parts = [] }) => {
    expect(state === "delivered").toBe(parts.length === 0);
    return parts.map(({ part }) => (extension === "skill:lone" ? "lone" : part.split(" ")[1]));
  });
  return missing.toSorted();
}

function lacking(has: Record<string, boolean>) {
  return Object.keys(has)
    .filter((kind) => !has[kind])
    .toSorted();
}

function hookRan({ project }: Machine) {
  const ran = existsSync(join(project, "ran"));
  rmSync(join(project, "ran"), { force: true });
  return ran;
}

/** The agent alone sees the administrator's folder in /etc, in a mount namespace of its own. */
function underPolicy(machine: Machine, folder: string): Machine {
  const mount = `mount -t tmpfs tmpfs /etc && cp -r "$PLUGSEAL_AGENT_POLICY_DIR" /etc/${folder}`;
  const enter = [
    "unshare",
    "--mount",
    "--propagation",
    "private",
    "sh",
    "-c",
    `${mount} && exec "$@"`,
    "sh",
  ];
  return {
    ...machine,
    agent: async (id, args, options) =>
      machine.run([...enter, ...(await agentCommand(id)), ...args], options),
  };
}

async function installLone(machine: Machine) {
  const file = writeFile(join(machine.home, "sources/lone/SKILL.md"), skillText("lone"));
  await machine.install(dirname(file));
}

test("status names just what Claude Code's policy and folder trust keep out", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  await machine.install(rig.plugin("kit", { ...SKILL, ...HOOK, ...DB }));
  await installLone(machine);
  await machine.plugseal("link", "claude");
  const local = JSON.parse(
    readFileSync(join(machine.project, ".claude/settings.local.json"), "utf8"),
  );
  const [key] = Object.keys(local.enabledPlugins);
  const [{ source }] = Object.values<any>(local.extraKnownMarketplaces);

  async function check(managed: object, expected: string[]) {
    const file = join(machine.env.PLUGSEAL_AGENT_POLICY_DIR, "managed-settings.json");
    writeFile(file, JSON.stringify(managed));
    const { init } = await claudeSession(underPolicy(machine, "claude-code"));
    const seen = lacking({
      skill: init.skills.includes("kit:tidy"),
      lone: init.skills.includes("lone"),
      server: init.servers.some(({ name }) => name === "plugin:kit:db"),
      hook: hookRan(machine),
    });
    const both = { seen, said: await said(machine) };
    expect.soft(both, JSON.stringify(managed)).toEqual({ seen: expected, said: expected });
  }

  const plugin = ["hook", "server", "skill"];
  await check({ strictKnownMarketplaces: [source] }, []);
  await check({ strictPluginOnlyCustomization: true }, ["lone"]);
  await check({ strictKnownMarketplaces: [] }, plugin);
  await check({ blockedMarketplaces: [source] }, plugin);
  await check({ enabledPlugins: { [key]: false } }, plugin);
  await check({ allowManagedHooksOnly: true, allowedMcpServers: [] }, ["hook", "server"]);
  const deniedMcpServers = [{ serverName: "plugin:kit:db" }];
  await check({ disableAllHooks: true, deniedMcpServers }, ["hook", "server"]);
  const above = { [dirname(machine.project)]: { hasTrustDialogAccepted: true } };
  writeFile(join(machine.home, ".claude.json"), JSON.stringify({ projects: above }));
  // It goes on loading a marketplace that it took in while it trusted the folder.
  await check({}, []);
  rmSync(join(machine.home, ".claude/plugins"), { recursive: true });
  await check({}, plugin);
});

test("status follows Codex's trust in the folder and in each hook", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  const noop = [{ hooks: [{ type: "command", command: "true" }] }];
  const hooks = { ...HOOK["hooks/hooks.json"].hooks, SessionEnd: noop };
  await machine.install(rig.plugin("kit", { ...SKILL, "hooks/hooks.json": { hooks } }));
  await machine.plugseal("link", "codex");

  async function check(expected: string[]) {
    const { init } = await machine.codex();
    const seen = lacking({ skill: init.skills.includes("kit:tidy"), hook: hookRan(machine) });
    const both = { seen, said: [...new Set(await said(machine))] };
    expect.soft(both).toEqual({ seen: expected, said: expected });
  }

  await check(["hook"]);
  await trustCodexHooks(machine);
  await check([]);
  const file = join(machine.home, ".codex/config.toml");
  const config = readFileSync(file, "utf8");
  writeFile(file, `${config}\n[[skills.config]]\nname = "kit:tidy"\nenabled = false\n`);
  await check(["skill"]);
  writeFile(file, config.replace('trust_level = "trusted"', ""));
  await check(["hook"]);
});

test("status follows the folder trust of Gemini CLI and Copilot", async ({ rig }) => {
  test.slow();
  const [gemini, copilot] = [await rig.machine(), await rig.machine()];
  await installLone(gemini);
  await gemini.plugseal("link", "gemini");
  await copilot.install(rig.plugin("kit", { ...SKILL, ...DB }));
  await copilot.plugseal("link", "copilot");

  for (const isTrusted of [false, true]) {
    const rules = isTrusted ? { [dirname(gemini.project)]: "TRUST_FOLDER" } : {};
    writeFile(join(gemini.home, ".gemini/trustedFolders.json"), JSON.stringify(rules));
    expect((await CLIENTS.gemini.skills(gemini)).includes("lone")).toBe(isTrusted);
    expect(await said(gemini)).toEqual(isTrusted ? [] : ["lone"]);

    const trustedFolders = isTrusted ? [dirname(copilot.project)] : [];
    writeFile(join(copilot.home, ".copilot/config.json"), JSON.stringify({ trustedFolders }));
    const server = await CLIENTS.copilot.server(copilot, "plugseal");
    expect(server).toBe(isTrusted ? "configured" : "absent");
    expect(await CLIENTS.copilot.skills(copilot)).toContainEqual(expect.stringContaining("tidy"));
    expect(await said(copilot)).toEqual(isTrusted ? [] : ["server"]);
  }
});
