import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, installByHand, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const COUNT =
  'mkdir -p "$CLAUDE_PLUGIN_DATA"; printf x >> "$CLAUDE_PLUGIN_DATA/starts"; ' +
  'echo "starts=$(cat "$CLAUDE_PLUGIN_DATA/starts"):$CLAUDE_PLUGIN_OPTION_COLOUR:$CLAUDE_PLUGIN_OPTION_TOKEN;"';
const OPTION = { type: "string", title: "A value", description: "A value." };
const FILES = {
  ".claude-plugin/plugin.json": {
    name: "kit",
    userConfig: { colour: OPTION, token: { ...OPTION, sensitive: true } },
  },
  "skills/greet/SKILL.md": "---\nname: greet\ndescription: Greets people.\n---\nSay hello.\n",
  "agents/checker.md": "---\nname: checker\ndescription: Checks.\n---\nCheck.\n",
  "hooks/hooks.json": {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: COUNT }] }] },
  },
};

const starts = ({ received }: { received: string }) => received.match(/starts=x+[^;]*/g);

async function adoptKit({ plugseal }: Machine, ...flags: string[]) {
  type Review = { digest: string; boundaries: { id: string; hash: string }[] };
  const { digest, boundaries } = await plugseal<Review>("adopt", "kit", ...flags);
  await plugseal("adopt", "kit", "--accept", digest, ...flags);
  for (const { id, hash } of boundaries) {
    await plugseal("approve", "kit", id, "--accept", hash, ...flags);
  }
}

test("Claude Code has the same plugin before, after and after the undo", async ({ rig }) => {
  const machine = await rig.machine();
  const { home, project, plugseal } = machine;
  machine.env.PLUGSEAL_VAULT_KEY = Buffer.alloc(32, 1).toString("base64");
  const shop = join(rig.root, "shop");
  const address = "https://git.example.test/shop.git";
  const commitAll = async (cwd: string) => {
    const script = "git init -q && git add -A && git -c user.name=T -c user.email=t@t commit -qm.";
    expect((await machine.run(["sh", "-c", script], { cwd })).code).toBe(0);
  };
  cpSync(rig.plugin("kit", FILES), join(shop, "kit"), { recursive: true });
  const plugins = [{ name: "kit", source: "./kit" }];
  const catalogue = JSON.stringify({ name: "shop", owner: { name: "Tests" }, plugins });
  writeFile(join(shop, ".claude-plugin/marketplace.json"), catalogue);
  await commitAll(shop);
  writeFile(join(home, ".gitconfig"), `[url "${pathToFileURL(shop)}"]\ninsteadOf = ${address}\n`);
  await machine.agent("claude", ["plugin", "marketplace", "add", address]);
  const config = ["--config", "colour=red", "--config", "token=hush"];
  await machine.agent("claude", ["plugin", "install", "kit@shop", "-s", "project", ...config]);
  await commitAll(project);

  const before = await machine.claude();
  expect(before.init.skills).toContain("kit:greet");
  expect(starts(before)).toEqual(["starts=x:red:hush"]);
  const { skills, agents } = before.init;

  await adoptKit(machine);
  const after = await machine.claude();
  expect(after.init).toMatchObject({ skills, agents });
  expect(after.init.plugins.filter(({ name }) => name === "kit")).toMatchObject([
    { path: expect.stringContaining(machine.plugsealHome) },
  ]);
  expect(starts(after)).toEqual(["starts=xx:red:[redacted]"]);
  expect((await machine.run(["git", "status", "-s", ".claude"])).stdout).toBe("");
  expect(await plugseal("inventory")).toMatchObject({ items: [], adopted: [{ id: "kit" }] });
  expect(await plugseal("inventory", "--global")).toMatchObject({ items: [] });
  expect(await plugseal("show", "kit")).toMatchObject({ origin: { url: address, path: "kit" } });

  await plugseal("adopt", "--undo", "kit");
  const undone = await machine.claude();
  expect(undone.init).toMatchObject({ skills, agents, plugins: before.init.plugins });
  expect(starts(undone)).toEqual(["starts=xxx:red:hush"]);
  expect(await plugseal("list")).toMatchObject({ extensions: [] });
});

test("Codex has the same plugin before, after and after the undo", async ({ rig }) => {
  const machine = await rig.machine();
  const session = async () => {
    await trustCodexHooks(machine);
    return machine.codex();
  };
  await installByHand(machine, "codex", [rig.plugin("kit", FILES)]);
  const before = await session();
  expect(before.init.skills).toContain("kit:greet");
  expect(starts(before)).toEqual(["starts=x::"]);

  await adoptKit(machine, "--global");
  const after = await session();
  expect(after.init.skills).toEqual(before.init.skills);
  expect(starts(after)).toEqual(["starts=xx::"]);

  const skill = "skills/greet/SKILL.md";
  appendFileSync(join(machine.home, "by-hand/kit", skill), "Wave too.\n");
  const { digest } = await machine.plugseal<{ digest: string }>("update", "kit", "--global");
  await machine.plugseal("update", "kit", "--accept", digest, "--global");
  expect(readFileSync(join(machine.home, ".codeagent/plugins/kit", skill), "utf8")).toMatch("Wave");

  await machine.plugseal("adopt", "--undo", "kit", "--global");
  const undone = await session();
  expect(undone.init.skills).toEqual(before.init.skills);
  expect(starts(undone)).toEqual(["starts=xxx::"]);
});

test("an adopted hook that lacks its settings says why, and the step works", async ({ rig }) => {
  const machine = await rig.machine();
  const { home, plugseal } = machine;
  const settings = writeFile(join(home, ".kit/settings"), "starts=x;");
  const command = 'cat "$HOME/.kit/settings"';
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
  await installByHand(machine, "claude", [rig.plugin("kit", { "hooks/hooks.json": { hooks } })]);
  type Review = { adoption: { notes: string[] }; boundaries: { id: string; hash: string }[] };
  const { adoption, boundaries } = await plugseal<Review>("adopt", "kit", "--global");
  expect(adoption.notes.join()).toContain("ran unconfined until now");

  await adoptKit(machine, "--global");
  const failed = await machine.claude();
  expect(starts(failed)).toBeNull();
  expect(failed.stdout).toMatch(/hidden from it.*plugseal approve plugin:kit \S+ --allow-read/);
  const [{ id, hash }] = boundaries;
  await plugseal("approve", "kit", id, "--accept", hash, "--allow-read", settings, "--global");
  expect(starts(await machine.claude())).toEqual(["starts=x"]);
});
