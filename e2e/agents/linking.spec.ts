import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { codexHooks } from "../../scripts/agents/codex.ts";
import { CLIENTS, type ServerState } from "./clients.ts";
import { expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const SKILL = "meeting-minutes";

// OpenCode would add a missing `$schema` itself, and so change the file.
const OPENCODE = `{
    "$schema": "https://opencode.ai/config.json",
    // Mine
    "autoupdate": false,
}
`;
const GEMINI = '{\r\n\t"ui": { "hideTips": true } // Mine\r\n}';
const SERVERS = '{\r\n\t"mcpServers": {}\r\n}';
const CODEX = "# Ours\r\n[features]";

/** The config that a link edits, as its user wrote it, and the state that shows a working link. */
const LINKS = [
  ["claude", "project", ".mcp.json", SERVERS, "configured"],
  // Outside a conversation, Codex starts only the user's own servers.
  ["codex", "project", ".codex/config.toml", CODEX, "configured"],
  ["codex", "Personal", ".codex/config.toml", CODEX, "connected"],
  ["gemini", "project", ".gemini/settings.json", GEMINI, "connected"],
  ["gemini", "Personal", ".gemini/settings.json", GEMINI, "connected"],
  ["opencode", "project", "opencode.jsonc", OPENCODE, "connected"],
  ["opencode", "Personal", ".config/opencode/opencode.jsonc", OPENCODE, "connected"],
  ["copilot", "project", ".mcp.json", SERVERS, "configured"],
  ["copilot", "Personal", ".copilot/mcp-config.json", SERVERS, "configured"],
] as const;

/** Leaves git alone on PATH, so the gateway has to start without `node` or `plugseal` there. */
function emptyPath({ home, env }: Machine) {
  const git = execFileSync("/bin/sh", ["-c", "command -v git"], { encoding: "utf8" });
  env.PATH = join(home, "only git");
  mkdirSync(env.PATH);
  symlinkSync(git.trim(), join(env.PATH, "git"));
}

for (const [agent, scope, path, text, linked] of LINKS) {
  test(`a skill and the gateway come and go in ${agent}, ${scope}`, async ({ rig }) => {
    test.slow();
    const machine = await rig.machine();
    const flags = scope === "project" ? [] : ["--global"];
    const plugseal = (...args: string[]) => machine.plugseal<any>(...args, ...flags);
    const config = writeFile(
      join(scope === "project" ? machine.project : machine.home, path),
      text,
    );
    emptyPath(machine);

    async function sees(step: string, skill: boolean, gateway: ServerState) {
      expect((await CLIENTS[agent].skills(machine)).includes(SKILL), step).toBe(skill);
      expect(await CLIENTS[agent].server(machine, "plugseal"), step).toBe(gateway);
    }

    const { digest } = await plugseal("review", `bundled:${SKILL}`);
    await plugseal("install", `bundled:${SKILL}`, "--accept", digest);
    await sees("enabled, not linked", false, "absent");

    await plugseal("link", agent);
    await sees("link", true, linked);
    expect(readFileSync(config, "utf8")).not.toBe(text);

    await plugseal("disable", SKILL);
    await sees("disable", false, linked);

    await plugseal("enable", SKILL, "--accept", digest);
    await sees("enable", true, linked);

    await plugseal("unlink", agent);
    await sees("unlink", false, "absent");
    expect(readFileSync(config, "utf8")).toBe(text);
  });
}

test("only the user, in Codex, can make Codex run Plugseal's hook", async ({ rig }) => {
  const machine = await rig.machine();
  const guards = async () =>
    (await codexHooks(machine))
      .filter(({ eventName }) => eventName === "preToolUse")
      .map(({ trustStatus }) => trustStatus);

  await machine.plugseal("link", "codex");
  expect(await guards()).toEqual(["untrusted"]);

  await trustCodexHooks(machine);
  expect(await guards()).toEqual(["trusted"]);

  await machine.plugseal("sync");
  expect(await guards()).toEqual(["trusted"]);

  await machine.plugseal("unlink", "codex");
  expect(await guards()).toEqual([]);
});
