import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decrypt } from "../../electron/engine/state/vault/cipher.ts";
import { onLoopback, startRegistry } from "../../electron/testing/npm.ts";
import { EAGER_BROWSER, oauthServer } from "../../electron/testing/servers/oauth.ts";
import { ALLOW_SERVERS } from "../support/db-plugin.ts";
import { approveToolList, installServers, writeRules } from "../support/gateway.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";
import { expect, type Sandbox, test } from "../support/sandbox.ts";
import { CHANGES, furnish } from "./changes.ts";
import { expectOldOrNew } from "./kills.ts";
import { stateOf } from "./state.ts";
import { restoreStoredState, VAULT_KEY, workspaceKey } from "./stored-state.ts";

/** A sync changes no approval. Once its log is begun, the next run finishes it. */
const SYNC = { decidedBy: /unfinished.\w+\.jsonl$/ };

function stored({ plugsealHome, project }: Sandbox, name: string) {
  const path = join(plugsealHome, "workspaces", workspaceKey(project), `${name}.json`);
  return JSON.parse(readFileSync(path, "utf8"));
}

for (const [name, prepare] of Object.entries(CHANGES)) {
  test(`a killed ${name} leaves the old state or the new`, async ({ sandbox }) => {
    await furnish(sandbox);
    await expectOldOrNew(sandbox, await prepare(sandbox), name === "sync" ? SYNC : {});
  });
}

test("a killed migration leaves version 1 or version 2", async ({ sandbox }) => {
  test.skip(process.platform === "win32", "The stored files hold POSIX paths.");
  restoreStoredState(sandbox);
  // Without the import that version 1 left unfinished.
  rmSync(installedAt(sandbox, "skill", "old"), { recursive: true });
  rmSync(join(sandbox.plugsealHome, "unfinished", `${workspaceKey(sandbox.project)}.jsonl`));

  const hasVersionOf = (name: string) => async (outcome: string) =>
    expect(stored(sandbox, name).version).toBe(outcome === "old" ? 1 : 2);

  // These are written ahead of the change, and version 1 reads none of them.
  const read = () =>
    stateOf(sandbox).filter((file) => !/^(projects|\.staging|\S+handover-v1)/.test(file));
  await expectOldOrNew(sandbox, ["sync"], { ...SYNC, read, afterEach: hasVersionOf("deliveries") });
  await cliJson(sandbox, "sync");
  await expectOldOrNew(sandbox, ["disable", "tidy"], { afterEach: hasVersionOf("ledger") });
});

test("a killed update of a whole plugin leaves each agent the old one or the new", async ({
  sandbox,
}) => {
  const writeKit = (body: string, more: string) =>
    sandbox.write(more, {
      ".claude-plugin/plugin.json": '{"name":"kit"}',
      "skills/plan/SKILL.md": skillText("plan", "Plans.", body),
      "commands/ship.md": body,
      "agents/checker.md": skillText("checker", "Checks.", body),
      [`notes/${body}md`]: body,
    });
  await cliJson(sandbox, "link", "claude");
  await cliJson(sandbox, "link", "codex");
  await install(sandbox, writeKit("First.", "kit"));
  rmSync(join(sandbox.root, "kit"), { recursive: true });
  const { digest } = await cliJson(sandbox, "review", writeKit("Second.", "kit"));

  await expectOldOrNew(sandbox, ["update", "kit", "--accept", digest], {
    async afterEach(outcome) {
      const commands = stateOf(sandbox).filter((file) => /^workspaces.*commands\/ship/.test(file));
      expect(commands.at(-1)).toContain(outcome === "old" ? "First." : "Second.");
    },
  });
});

test("a killed approval of a server leaves its packages sealed or not approved", async ({
  sandbox,
}) => {
  const registry = await startRegistry();
  Object.assign(sandbox.env, registry.env);
  registry.publish({ name: "part", version: "1.0.0" }, { "index.js": "", "lib/more.js": "" });
  const notes = { name: "notes", version: "1.0.0", bin: "main.js", dependencies: { part: "1" } };
  registry.publish(notes, { "main.js": "" });
  const source = sandbox.write("kit", {
    ".claude-plugin/plugin.json": '{"name":"kit"}',
    ".mcp.json": JSON.stringify({ main: { command: "npx", args: ["-y", "notes"] } }),
  });
  await install(sandbox, source);
  const [{ hash }] = (await cliJson(sandbox, "review", "kit")).boundaries;

  await expectOldOrNew(sandbox, ["approve", "kit", "mcp:main", "--accept", hash], {
    async afterEach(outcome) {
      expect(JSON.stringify(stored(sandbox, "ledger")).includes('"packages"')).toBe(
        outcome === "new",
      );
      // It hashes each approved tree.
      await cliJson(sandbox, "verify");
    },
  });
  await registry.stop();
});

test("a killed refresh leaves the old tokens or the new, and never a lock", async ({ sandbox }) => {
  test.skip(process.platform === "win32", "The stand-in for a browser is a script.");
  const issuer = oauthServer();
  const url = `${await onLoopback(issuer.http().unref())}/mcp`;
  const BROWSER = join(sandbox.write("bin", { browser: EAGER_BROWSER }), "browser");
  chmodSync(BROWSER, 0o755);
  Object.assign(sandbox.env, { BROWSER, PLUGSEAL_VAULT_KEY: VAULT_KEY.toString("base64") });
  await installServers(sandbox, "kit", { main: { type: "http", url } });
  writeRules(sandbox, ALLOW_SERVERS);
  await cliJson(sandbox, "login", "kit");
  await approveToolList(sandbox, "kit", "main");
  const [first] = issuer.refresh.keys();
  const call = ["run", "kit", "--tool", "main__whoami"];

  // Each refresh gives other tokens, so they are told apart by whether they are the first.
  const opened = (file: string) =>
    JSON.parse(file.slice(file.indexOf("\n"))).entries.map((entry: any) =>
      decrypt(VAULT_KEY, sandbox.project, entry, entry.encrypted)
        .replace(first!, "first")
        .replace(/[ar]t-[\w-]+|(?<="expiresAt":)\d+/g, "some"),
    );
  await expectOldOrNew(sandbox, call, {
    decidedBy: /vault.\w+\.json$/,
    read: () =>
      stateOf(sandbox)
        .filter((file) => !/^workspaces\/\w+\/refresh\//.test(file))
        .flatMap((file) => (file.startsWith("vault/") ? opened(file) : file)),
    beforeEach() {
      issuer.access.clear();
      issuer.refresh.set(first!, "read");
    },
    async afterEach(outcome) {
      // This issuer takes a refresh token once, so one that was spent and not replaced is lost.
      const isLost = outcome === "old" && !issuer.refresh.has(first!);
      const { stdout, stderr } = await sandbox.cli(...call);
      expect(stdout + stderr).toMatch(isLost ? /has expired[\s\S]*plugseal login/ : /^You are/);
    },
  });
});
