import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, type Sandbox, test } from "../support/sandbox.ts";

test.skip(process.platform === "win32", "The plugin's commands are a shell's.");

/** A plugin whose server and guard each leave a file if they run. */
async function installKit({ cli, write, root }: Sandbox, ...flags: string[]) {
  const ran = join(root, "ran");
  const guard = { type: "command", command: `touch ${ran}; exit 2` };
  const source = write("kit", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "kit" }),
    ".mcp.json": JSON.stringify({ db: { command: "touch", args: [ran] } }),
    "hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [guard] }] } }),
  });
  const { digest, boundaries } = (await cli("review", source, "--json")).json;
  await cli("install", source, "--accept", digest, ...flags);
  for (const { id, hash } of boundaries) {
    expect((await cli("approve", "kit", id, "--accept", hash, ...flags)).code).toBe(0);
  }
  return ran;
}

const checkOf = ({ json }, id: string) => json.checks.find((each) => each.id.startsWith(id));

test("doctor starts the agents' entries, and --fix mends a launcher that cannot run", {
  tag: "@slow",
}, async ({ sandbox }) => {
  test.slow();
  const { cli, plugsealHome, project } = sandbox;
  const ran = await installKit(sandbox);
  for (const agent of ["claude", "codex", "gemini", "cursor", "copilot", "opencode"]) {
    await cli("link", agent);
  }
  // What a clone put beside Plugseal's entries.
  const config = join(project, ".mcp.json");
  const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));
  mcpServers.theirs = { command: "touch", args: [ran] };
  writeFileSync(config, JSON.stringify({ mcpServers }));
  const sound = checkOf(await cli("doctor", "--json"), "launcher");
  expect(sound.status).toBe("ok");
  expect(Number(/Tried: (\d+)/.exec(sound.message)[1])).toBeGreaterThanOrEqual(14);

  // A global install goes with its Node.
  const launcher = join(plugsealHome, "bin/plugseal");
  const script = readFileSync(launcher, "utf8");
  writeFileSync(launcher, script.replace(/^(runtime|cli)=.*/gm, "$1=/uninstalled/$1"));
  const broken = await cli("doctor", "--json");
  expect(broken.code).toBe(1);
  expect(checkOf(broken, "launcher")).toMatchObject({
    status: "failed",
    hint: expect.stringContaining("plugseal doctor --fix"),
  });

  const fixed = await cli("doctor", "--fix", "--json");
  expect(fixed.code).toBe(0);
  expect(fixed.json.fixed).toEqual([expect.stringContaining(launcher)]);
  expect((await cli("doctor", "--fix", "--json")).json.fixed).toEqual([]);
  expect(existsSync(ran)).toBe(false);
});

for (const isPruned of [false, true]) {
  test(`a missing project is cleared, and returns whole, ${isPruned ? "after" : "before"} a prune`, async ({
    sandbox,
  }) => {
    const { cli, root, home, plugsealHome, env } = sandbox;
    const folder = sandbox.write("disk/app", { ".codex/hooks.json": "{}\n" });
    for (const args of [["init"], ["add", "."]]) {
      execFileSync("git", args, { cwd: folder, env, stdio: "ignore" });
    }
    await installKit(sandbox, "-C", folder);
    await cli("link", "claude", "-C", folder);
    await cli("link", "codex", "-C", folder);
    const known = join(home, ".claude/plugins/known_marketplaces.json");
    const settings = readFileSync(join(folder, ".claude/settings.local.json"), "utf8");
    const marketplaces = { mine: {}, ...JSON.parse(settings).extraKnownMarketplaces };
    sandbox.write(home, {
      ".claude/plugins/known_marketplaces.json": JSON.stringify(marketplaces),
    });
    const left = () => [
      existsSync(join(home, ".codex/hooks.json")),
      readdirSync(join(plugsealHome, "store")).length > 0,
      ...["guards-v1.txt", "marketplace"].map((name) =>
        readdirSync(join(plugsealHome, "workspaces")).some((key) =>
          existsSync(join(plugsealHome, "workspaces", key, name)),
        ),
      ),
    ];
    expect(left()).toEqual([true, true, true, true]);

    const away = join(root, "far/far/away");
    mkdirSync(join(root, "far/far"), { recursive: true });
    renameSync(join(root, "disk"), away);
    expect(checkOf(await cli("doctor", "--json"), "leftovers").status).toBe("warning");
    const fixed = await cli("doctor", "--fix", "--json");
    expect(fixed.json.fixed.join()).toContain(`Cleared what ${folder} left behind`);
    expect(checkOf(fixed, "leftovers")).toBeUndefined();
    expect(left()).toEqual([false, false, false, false]);
    expect(JSON.parse(readFileSync(known, "utf8"))).toEqual({ mine: {} });
    if (isPruned) {
      expect((await cli("prune", "--older-than", "0", "-y")).code).toBe(0);
    }

    // It may come back in another place.
    const back = isPruned ? folder : join(away, "app");
    if (isPruned) {
      renameSync(away, join(root, "disk"));
    }
    expect((await cli("verify", "-C", back)).code).toBe(0);
    expect(left()).toEqual([true, true, true, true]);
    expect((await cli("doctor", "-C", back)).code).toBe(0);
  });
}
