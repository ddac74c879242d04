import { chmodSync } from "node:fs";
import { join } from "node:path";
import { EAGER_BROWSER, oauthServer } from "../../electron/testing/servers/oauth.ts";
import { installClient } from "../../scripts/agents/install.ts";
import { ALLOW_SERVERS, VAULT_KEY } from "../support/db-plugin.ts";
import { CLI, REPOSITORY } from "../support/sandbox.ts";
import { expect, type Machine, test, writeFile } from "./rig.ts";

const SUITE = {
  id: "conformance",
  packageName: "@modelcontextprotocol/conformance",
  version: "0.1.16",
};
/** The suite needs a newer one than Plugseal does. */
const NODE = { id: "node", packageName: `node-linux-${process.arch}`, version: "22.22.0" };

const SCENARIOS = `metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd
  scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up
  scope-retry-limit token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none
  pre-registration`.split(/\s+/);

function equip({ env, home }: Machine) {
  env.PLUGSEAL_VAULT_KEY = VAULT_KEY;
  env.BROWSER = writeFile(join(home, "browser"), EAGER_BROWSER);
  chmodSync(env.BROWSER, 0o755);
}

for (const scenario of SCENARIOS) {
  test(`conformance: auth/${scenario}`, async ({ rig }) => {
    const node = join(await installClient(NODE), NODE.packageName, "bin/node");
    const suite = join(await installClient(SUITE), ".bin/conformance");
    const machine = await rig.machine();
    equip(machine);
    const env = {
      CONFORMANCE_CLI: CLI,
      CLIENT: join(REPOSITORY, "e2e/agents/conformance-client.mjs"),
    };
    const client = ["--command", 'node "$CLIENT"', "--timeout", "90000"];
    const { code, stdout, stderr } = await machine.run(
      [node, suite, "client", "--scenario", `auth/${scenario}`, ...client],
      { env },
    );
    expect(stdout + stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    expect(code).toBe(0);
  });
}

async function withExpiredSignIn(rig, agent: string) {
  const machine: Machine = await rig.machine();
  equip(machine);
  writeFile(join(machine.plugsealHome, "config.toml"), ALLOW_SERVERS);
  const issuer = oauthServer();
  const main = { type: "http", url: `${await machine.listen(issuer.http())}/mcp` };
  await machine.install(rig.plugin("kit", { ".mcp.json": { mcpServers: { main } } }));
  await machine.plugseal("login", "kit");
  const { hash } = await machine.plugseal<{ hash: string }>("tools", "kit", "main");
  await machine.plugseal("tools", "kit", "main", "--accept", hash);
  await machine.plugseal("link", agent);
  issuer.access.clear();
  issuer.refresh.clear();
  return machine;
}

test("Claude Code is told of an expired sign-in, and has the new one in the same session", async ({
  rig,
}) => {
  const machine = await withExpiredSignIn(rig, "claude");
  machine.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "30000";
  const whoami = { tool: "mcp__plugin_kit_main__whoami", input: {} };
  const signInFirst = () => machine.plugseal("login", "kit").then(() => whoami);
  const session = await machine.claude({
    allow: ["mcp__plugin_kit_main"],
    script: [whoami, signInFirst],
  });
  expect(session.results[0].text).toMatch(/has expired[\s\S]*plugseal login plugin:kit main/);
  expect(session.results[1].text).toContain("You are [redacted]");
});

test("Codex is told of an expired sign-in, and has the new one in the same session", async ({
  rig,
}) => {
  const machine = await withExpiredSignIn(rig, "codex");
  const whoami = { namespace: "mcp__main", tool: "whoami", input: {} };
  const signInFirst = () => machine.plugseal("login", "kit").then(() => whoami);
  const { results } = await machine.codex({
    args: ["--dangerously-bypass-approvals-and-sandbox", "-c", "mcp_servers.main.required=true"],
    script: [whoami, signInFirst],
  });
  expect(results[0].text).toMatch(/has expired[\s\S]*plugseal login plugin:kit main/);
  expect(results[1].text).toContain("You are [redacted]");
});

test("processes in a project and its worktree share one sign-in and one refresh", async ({
  rig,
}) => {
  const machine = await rig.machine();
  equip(machine);
  writeFile(join(machine.plugsealHome, "config.toml"), ALLOW_SERVERS);
  const issuer = oauthServer();
  const main = { type: "http", url: `${await machine.listen(issuer.http())}/mcp` };
  await machine.install(rig.plugin("kit", { ".mcp.json": { mcpServers: { main } } }));
  const tree = join(machine.home, "tree");
  const commit = "git add -A && git -c user.name=T -c user.email=t@example.com commit -qm kit";
  await machine.run(["sh", "-c", `${commit} && git worktree add "$0"`, tree]);
  await machine.plugseal("link", "codex");
  await machine.plugseal("login", "kit", "-C", tree);
  const { hash } = await machine.plugseal<{ hash: string }>("tools", "kit", "main");
  await machine.plugseal("tools", "kit", "main", "--accept", hash);

  issuer.access.clear();
  issuer.beforeToken = () => new Promise((resolve) => setTimeout(resolve, 2000));
  const call = (cwd: string) => machine.cli(["run", "kit", "--tool", "main__whoami"], { cwd });
  const calls = await Promise.all([tree, machine.project, tree].map(call));
  expect(calls.map(({ stdout }) => stdout.trim())).toEqual(Array(3).fill("You are [redacted]"));
  expect(issuer.tokenRequests).toHaveLength(2);

  issuer.access.clear();
  issuer.refresh.clear();
  expect((await call(tree)).stderr).toContain("has expired");
  expect((await machine.cli(["status"])).stdout).toMatch(/has expired[\s\S]*plugseal login/);
  await machine.plugseal("verify");
  await machine.plugseal("login", "kit");
  expect((await machine.cli(["status"], { cwd: tree })).stdout).not.toContain("plugseal login");
});
