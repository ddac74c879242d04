import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import { startKeyring } from "../../electron/testing/keyring.ts";
import { isRoot } from "../../scripts/programs.ts";
import { approveToolList, installServers } from "../support/gateway.ts";
import { cliJson, install, installedAt, skillText, statuses } from "../support/packages.ts";
import { isRunning } from "../support/processes.ts";
import { EXAMPLE, expect, type Sandbox } from "../support/sandbox.ts";
import { test } from "./installation.ts";
import { callInWindow, withWindow } from "./window.ts";

/** An empty Electron archive. Electron's own `fs` would take it for a folder. */
const ARCHIVE = Buffer.from('\x04\0\0\0\x14\0\0\0\x10\0\0\0\x0c\0\0\0{"files":{}}', "latin1");

const PLUGIN_ROOT = `\${CLAUDE_PLUGIN_ROOT}`;

/** Lists what worked. On Linux only the warden, which needs koffi, refuses a first `.mcp.json`. */
const PROBE = `cd "$CLAUDE_PROJECT_DIR" && {
  echo project
  cat "$HOME/.ssh/id" && echo key
  touch .mcp.json && echo configuration
} > "$1" 2> /dev/null
exit 0`;

function writeTidy(sandbox: Sandbox): string {
  return sandbox.write("tidy", { "SKILL.md": skillText("tidy"), "data.asar": ARCHIVE });
}

/** Connects to the gateway as Cursor would, from the entry that Plugseal gives it. */
async function connectAsAgent(sandbox: Sandbox, PATH: string): Promise<Client> {
  await cliJson(sandbox, "link", "cursor");
  const config = JSON.parse(readFileSync(join(sandbox.project, ".cursor/mcp.json"), "utf8"));
  const { command, args } = config.mcpServers.plugseal;
  const { PLUGSEAL_HOME: _, ...env } = sandbox.env;
  const client = new Client({ name: "agent", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, PATH } }));
  return client;
}

test.beforeEach(({ sandbox, display }) => {
  Object.assign(sandbox.env, display.env);
});

test("review, install, link, verify, edit, changed", async ({ sandbox }) => {
  const source = writeTidy(sandbox);
  const { files } = await cliJson(sandbox, "review", source);
  expect(files.map(({ path }: any) => path).sort()).toEqual(["SKILL.md", "data.asar"]);
  await install(sandbox, source);
  await install(sandbox, "bundled:release-review");
  await cliJson(sandbox, "link", "claude");
  const delivered = join(sandbox.project, ".claude/skills/tidy/SKILL.md");
  expect(readFileSync(delivered, "utf8")).toBe(skillText("tidy"));
  expect((await sandbox.cli("verify")).code).toBe(0);

  appendFileSync(join(installedAt(sandbox, "skill", "tidy"), "SKILL.md"), "Edited.\n");
  expect(await statuses(sandbox)).toEqual({ tidy: "changed", "release-review": "enabled" });
  expect((await sandbox.cli("verify")).code).toBe(1);
  await sandbox.cli("sync");
  expect(existsSync(delivered)).toBe(false);
});

test("plugseal starts the app", async ({ sandbox }) => {
  const { pid } = await cliJson(sandbox, "open");
  try {
    // The app writes it once its window and its engine are up.
    await expect.poll(() => existsSync(join(sandbox.plugsealHome, "app-address"))).toBe(true);
  } finally {
    process.kill(pid);
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
});

test("the window lists the project that plugseal hands it", async ({ installation, sandbox }) => {
  await install(sandbox, writeTidy(sandbox));
  await withWindow(installation.app, sandbox, async (page) => {
    const settings = page.getByRole("navigation", { name: "Settings" });
    await settings.getByRole("button", { name: "Skills" }).click();
    expect((await sandbox.cli()).stdout).toContain("Opened Plugseal");
    const row = page
      .getByRole("listbox", { name: "Skills" })
      .getByRole("option", { name: /^tidy / });
    await expect(row).toContainText("Enabled");

    appendFileSync(join(installedAt(sandbox, "skill", "tidy"), "SKILL.md"), "Edited.\n");
    await expect(row).toContainText("Changed");
  });
});

test("the page runs in Chromium's sandbox", async ({ installation, sandbox }) => {
  test.skip(process.platform !== "linux" || isRoot(), "It needs an ordinary user on Linux.");
  const status = await withWindow(installation.app, sandbox, async (page) => {
    const session = await page.context().browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const { id } = processInfo.find(({ type }) => type === "renderer")!;
    return readFileSync(`/proc/${id}/status`, "utf8");
  });
  expect(status).toMatch(/^Seccomp:\t2$/m);
  expect(status).toMatch(/^NSpid:\t\d+\t\d+/m);
});

test("the sandbox's child runs a WebAssembly plugin", async ({ installation, sandbox }) => {
  const { folder } = await cliJson(sandbox, "plugin", "create", "greeter");
  expect(await cliJson(sandbox, "plugin", "check", "-p", folder)).toMatchObject({
    runtime: "wasm",
  });
  await install(sandbox, folder);
  expect(await cliJson(sandbox, "plugin", "run", "greeter", "greet")).toMatchObject({
    result: { data: "Hello, world!" },
  });

  const ref = { kind: "plugin", id: "greeter" };
  const run = { ref, invocation: { command: "greet", words: [] } };
  expect(await callInWindow(installation, sandbox, "runProgram", run)).toContain("Hello, world!");
});

test("the gateway that an agent is given answers with an empty PATH", async ({ sandbox }) => {
  await install(sandbox, "bundled:release-review");
  const client = await connectAsAgent(sandbox, "");
  const { tools } = await client.listTools().finally(() => client.close());
  expect(tools.map(({ name }) => name)).toContainEqual(expect.stringMatching(/^release-review__/));
});

test("a hook and a server run confined", async ({ sandbox }) => {
  test.skip(process.platform === "win32", "Windows has no confinement.");
  sandbox.write(sandbox.home, { ".ssh/id": "A key." });
  const hook = { type: "command", command: 'sh "$CLAUDE_PLUGIN_ROOT/probe.sh" by-hook' };
  const script = 'sh "$0/probe.sh" by-server && exec node "$0/server.mjs"';
  const servers = { desk: { command: "sh", args: ["-c", script, PLUGIN_ROOT] } };
  await installServers(sandbox, "kit", servers, {
    "hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [hook] }] } }),
    "probe.sh": PROBE,
    "server.mjs": readFileSync(join(EXAMPLE, "server.mjs")),
  });
  const worked = (name: string) => readFileSync(join(sandbox.project, name), "utf8");

  await cliJson(sandbox, "link", "codex");
  const { hooks } = JSON.parse(readFileSync(join(sandbox.project, ".codex/hooks.json"), "utf8"));
  const call = { tool_name: "Bash", tool_input: { command: "ls" }, cwd: sandbox.project };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", ...call });
  const options = { env: sandbox.env, input, encoding: "utf8" } as const;
  const ran = spawn.sync("/bin/sh", ["-c", hooks.PreToolUse[0].hooks[0].command], options);
  expect(ran).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(worked("by-hook")).toBe("project\n");

  await approveToolList(sandbox, "kit", "desk");
  rmSync(join(sandbox.project, "by-server"));
  const client = await connectAsAgent(sandbox, sandbox.env.PATH!);
  const { tools } = await client.listTools().finally(() => client.close());
  expect(tools.map(({ name }) => name)).toContainEqual(expect.stringContaining("desk"));
  expect(worked("by-server")).toBe("project\n");
});

test("keytar keeps the vault's key in the keyring", async ({ installation, sandbox }) => {
  test.skip(process.platform !== "linux", "Elsewhere the only keyring is the tester's own.");
  await install(sandbox, "bundled:release-review");
  const [field] = (await cliJson(sandbox, "credentials", "list", "release-review")).credentials;
  const keyring = await startKeyring(sandbox.home);
  try {
    Object.assign(sandbox.env, keyring.env);
    const place = ["release-review", field.server, field.name];
    const options = { cwd: sandbox.project, env: sandbox.env, input: "a value" };
    const { status, stderr } = spawn.sync(
      installation.cli,
      ["credentials", "set", ...place],
      options,
    );
    expect(status, String(stderr)).toBe(0);
    expect((await sandbox.cli("doctor")).stdout).toContain("in the system keyring");

    await cliJson(sandbox, "credentials", "clear", ...place);
    const ref = { kind: "plugin", id: "release-review" };
    const entry = { ref, server: field.server, field: field.name, value: "another" };
    await callInWindow(installation, sandbox, "setCredential", entry);
    expect((await sandbox.cli("doctor")).stdout).toContain("keyring, with 1 saved value");
  } finally {
    await keyring.stop();
  }
});
