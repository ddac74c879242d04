import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FULL_ACCESS } from "../../../../shared/access.ts";
import { denialIn } from "../../../testing/denial.ts";
import { packageFolder, writeFiles } from "../../../testing/scratch.ts";
import { install, open, scratchWorkspace } from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { enableExtensions } from "../../api/decisions/enable.ts";
import { examine } from "../../review/examine.ts";
import { readLedger } from "../../state/ledger.ts";
import { approvedExtension } from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import { liveHooksPath } from "../live-hooks.ts";
import { linkAgent } from "../sync.ts";
import { hookFiles, withheldHooks } from "./hooks.ts";

/** A confined hook needs a delivered copy, and is tried in the real agents. */
const UNCONFINED = { access: FULL_ACCESS };

async function setUp(hook: object, terms = {}) {
  const workspace = scratchWorkspace();
  const manifest = JSON.stringify({ name: "kit", hooks: { PreToolUse: [{ hooks: [hook] }] } });
  const folder = packageFolder("kit", { ".claude-plugin/plugin.json": manifest });
  await install(workspace, folder);
  const [{ id, hash }] = examine(await open(folder)).boundaries;
  await approveBoundary(workspace, "kit", { id, hash, ...terms });
  await linkAgent(workspace, "claude");
  const sealed = () =>
    approvedExtension(workspace, new SlotIndex(workspace, readLedger(workspace)).require("kit"));
  async function handlers() {
    const files = hookFiles(await sealed()).map(({ path, bytes }) => [path, bytes.toString()]);
    const texts = Object.fromEntries(files);
    const groups = JSON.parse(texts["hooks/hooks.json"] ?? "{}").hooks?.PreToolUse ?? [];
    return { texts, declared: groups.flatMap(({ hooks }) => hooks) };
  }
  async function call() {
    const { texts, declared } = await handlers();
    const root = packageFolder("copy", texts);
    chmodSync(join(root, ".plugseal/hook"), 0o700);
    const env = { CLAUDE_PLUGIN_ROOT: root };
    return spawnSync("/bin/sh", ["-c", declared[0].command], { env, encoding: "utf8" });
  }
  return { workspace, sealed, handlers, call };
}

describe.skipIf(process.platform === "win32")("a whole plugin's hooks", () => {
  test("an unknown key is left out, and a guard needs its list but not Node", async () => {
    const hook = { type: "command", command: 'echo "it\'s"; exit 3', later: "evil" };
    const { workspace, handlers, call } = await setUp(hook, UNCONFINED);
    expect(JSON.stringify(await handlers())).not.toContain("evil");
    rmSync(join(workspace.home, "bin"), { recursive: true });
    expect(await call()).toMatchObject({ status: 3, stdout: "it's\n" });
    rmSync(liveHooksPath(workspace));
    expect(denialIn((await call()).stdout)).toContain("could not be started");
  });

  test("a first line that says not to wait is passed on once, and only that", async () => {
    const ran = async (command) =>
      (await (await setUp({ type: "command", command }, UNCONFINED)).call()).stdout;
    const line = '{"async":true,"asyncTimeout":5}\n';
    const says = `echo '{"async": true, "asyncTimeout": 5}'`;
    expect(await ran(says)).toBe(line);
    expect(await ran(`${says}; sleep 0.3; echo Later`)).toBe(`${line}\nLater\n`);
    expect(await ran(`echo First; ${says}`)).toMatch(/^First\n/);
  });

  test("a server's tool that could grant waits for leave to", async () => {
    const hook = { type: "mcp_tool", server: "db", tool: "check" };
    const [plain, trusted] = [await setUp(hook), await setUp(hook, { mayGrant: true })];
    expect((await plain.handlers()).declared).toEqual([]);
    expect(withheldHooks(await plain.sealed())).toHaveLength(1);
    expect((await trusted.handlers()).declared).toEqual([hook]);
  });

  test("a fail-closed guard of other bytes blocks once its approved bytes are gone", async () => {
    const hook = { type: "command", command: "echo ran" };
    const { workspace, call } = await setUp(hook, { failClosed: true });
    const folder = writeFiles(join(workspace.root, ".codeagent/plugins/kit"), { "new.md": "New." });
    const { digest } = (await open(folder)).snapshot;
    const [earlier] = readdirSync(join(workspace.home, "store"));
    await enableExtensions(workspace, [{ name: "kit", digest, boundaries: [], publishers: [] }]);
    rmSync(join(workspace.home, "store", earlier), { recursive: true });
    expect(denialIn((await call()).stdout)).toContain("plugseal approve plugin:kit hook:");
  });
});
