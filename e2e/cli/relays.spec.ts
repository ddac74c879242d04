import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ALLOW_SERVERS, DB, DB_SERVER, option, VAULT_KEY, variable } from "../support/db-plugin.ts";
import { installServers, test, writeRules } from "../support/gateway.ts";
import { cliJson, skillText } from "../support/packages.ts";
import { CLI, expect } from "../support/sandbox.ts";

const SECRET = "hunter2-hunter2";

test("a relay has the gateway's gate, vault and redaction, and ends with the approval", async ({
  sandbox,
  serve,
}) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = VAULT_KEY;
  const userConfig = {
    token: option("string", { sensitive: true, required: true }),
    size: option("number", { default: 1 }),
  };
  const db = {
    ...DB,
    args: [...DB.args, variable("user_config.size")],
    env: { TOKEN: variable("user_config.token") },
  };
  await installServers(
    sandbox,
    "kit",
    { db },
    {
      ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", userConfig }),
      "db.cjs": DB_SERVER,
      "skills/tidy/SKILL.md": skillText("tidy"),
      "commands/go.md": "Go.",
    },
  );
  await cliJson(sandbox, "link", "claude");
  writeRules(sandbox, '[permission.mcp]\n"kit__db__drop" = "deny"\n"kit__db__query" = "allow"\n');

  const relay = await serve({ flags: ["kit", "db"] });
  expect(await relay.toolNames()).toEqual([]);
  expect((await relay.call("query")).text).toContain("credentials set plugin:kit db token");
  execFileSync(process.execPath, [CLI, "credentials", "set", "kit", "user_config", "token"], {
    cwd: sandbox.project,
    env: sandbox.env,
    input: SECRET,
  });
  expect(await relay.toolNames()).toEqual(["query", "drop"]);
  expect((await relay.call("query")).text).toBe(`query 1 token=${SECRET.length} root=true`);
  await cliJson(sandbox, "config", "set", "kit", "size", "2");
  expect((await relay.call("query", { echo: true })).text).toMatch(/^query 2 token=.*redacted/i);
  expect((await relay.call("drop")).text).toContain("(denied)");

  const files = readdirSync(sandbox.root, { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  );
  expect(files.filter((it) => readFileSync(join(it.parentPath, it.name)).includes(SECRET))).toEqual(
    [],
  );

  writeRules(sandbox, ALLOW_SERVERS);
  for (const generation of ["old", "new"] as const) {
    const claude = await serve({ name: "claude-code", generation });
    expect(await claude.toolNames()).toEqual([]);
    expect((await claude.call("kit__db__query")).text).toContain("under its own name");
    expect((await claude.client.listPrompts()).prompts).toEqual([]);
    expect((await claude.client.listResources()).resources).toEqual([]);
  }
  const unlinked = await serve({ name: "codex-mcp-client" });
  expect(await unlinked.toolNames()).toEqual(["kit__db__query", "kit__db__drop"]);
  expect((await unlinked.client.listPrompts()).prompts).toHaveLength(1);
  expect((await unlinked.client.listResources()).resources).toHaveLength(1);

  await cliJson(sandbox, "revoke", "kit", "mcp:db");
  expect((await relay.call("query")).text).toContain("(approval-required)");
  expect(await relay.toolNames()).toEqual([]);
});
