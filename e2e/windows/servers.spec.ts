import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ALLOW_SERVERS, DB_SERVER } from "../support/db-plugin.ts";
import { expect, inside, test, type Windows } from "./windows.ts";

const SECRET = "hunter2-密码-hunter2";
const WORDS = ["a b", "x&y", "李雷"];

/** Installs a plugin whose server `db` comes from the loopback registry. */
async function installServer(windows: Windows, entry: object): Promise<void> {
  const manifest = { name: "db", version: "1.0.0", bin: "db.cjs" };
  windows.registry.publish(manifest, { "db.cjs": `#!/usr/bin/env node${DB_SERVER}` });
  const source = windows.write("kit", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "kit" }),
    ".mcp.json": JSON.stringify({ mcpServers: { db: entry } }),
  });
  await windows.install(source);
  windows.write(windows.plugsealHome, { "config.toml": ALLOW_SERVERS });
}

/** Approves the tools, and calls one through the entry that an agent is given. */
async function query(windows: Windows): Promise<string> {
  const { hash } = await windows.plugseal("tools", "kit", "db");
  await windows.plugseal("tools", "kit", "db", "--accept", hash);
  await windows.plugseal("link", "cursor");
  const entry = JSON.parse(windows.read(windows.project, ".cursor/mcp.json")).mcpServers.db;
  const input = JSON.stringify({ entry, tool: "query" });
  const { code, stdout, stderr } = await windows.run(["node", inside("client.cjs")], { input });
  expect(code, stderr).toBe(0);
  return stdout;
}

test("an npx server starts from its sealed packages, with its arguments", async ({ windows }) => {
  await installServer(windows, { command: "cmd", args: ["/c", "npx", "-y", "db", ...WORDS] });
  windows.registry.requests.length = 0;
  expect(await query(windows)).toContain(`query ${WORDS.join(" ")} token=0`);
  expect(windows.registry.requests).toEqual([]);
});

// Wine's cmd cannot run npm's own scripts, such as npx.cmd.
test("a server that is a batch file starts from PATH, not from the project", async ({
  windows,
}) => {
  windows.write("C:\\windows", { "db.cmd": '@node "%~dp0db.cjs" %*', "db.cjs": DB_SERVER });
  windows.write(windows.project, { "db.cmd": "exit /b 1" });
  await installServer(windows, { command: "db", args: ["a b", "李雷"] });
  expect(await query(windows)).toContain("query a b 李雷 token=0");
});

test("a secret reaches its server through the keyring, and is in no file", async ({ windows }) => {
  await installServer(windows, { command: "npx", args: ["db"], env: { TOKEN: `\${TOKEN}` } });
  const set = ["credentials", "set", "kit", "db", "TOKEN"];
  expect(await windows.cli(set, { input: `${SECRET}\r\n` })).toMatchObject({ code: 0 });
  expect(await query(windows)).toContain(`token=${SECRET.length}`);
  const { stdout } = await windows.cli(["doctor"]);
  expect(stdout).toContain("in the system keyring, with 1 saved value");

  const files = readdirSync(windows.outside(), { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile())
    .map((each) => join(each.parentPath, each.name));
  expect(files.filter((path) => path.includes("/vault/"))).toHaveLength(1);
  expect(files.filter((path) => readFileSync(path).includes(SECRET))).toEqual([]);
});
