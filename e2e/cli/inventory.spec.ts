import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/sandbox.ts";

const SECRET = "correct-horse-battery";
const MOVED_FOLDERS = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"];

test.beforeEach(({ sandbox }) => {
  for (const name of MOVED_FOLDERS) {
    delete sandbox.env[name];
  }
  sandbox.env.PATH = "/usr/bin:/bin";
});

test("a skill of the user's is listed, reviewed and adopted", async ({ sandbox }) => {
  const text = "---\nname: notes\ndescription: Takes notes.\n---\nKeep them short.\n";
  sandbox.write(sandbox.home, { ".claude/skills/notes/SKILL.md": text });
  const run = (...args: string[]) => sandbox.cli(...args, "--global", "--json");

  const [item] = (await run("inventory")).json.items;
  const { digest, adoption } = (await run("adopt", item.id)).json;
  expect(adoption.steps).toContain("Move .claude/skills/notes to Plugseal's trash.");
  const unpinned = await sandbox.cli("adopt", item.id, "--global");
  expect([unpinned.code, unpinned.stderr]).toEqual([1, expect.stringContaining("--accept")]);
  const wrong = await run("adopt", item.id, "--accept", "0".repeat(64));
  expect(wrong.json.error.code).toBe("digest-mismatch");

  expect((await run("adopt", item.id, "--accept", digest)).json).toMatchObject({
    extensions: [{ id: "notes", status: "enabled" }],
    linked: ["claude"],
  });
  expect(readFileSync(join(sandbox.home, ".claude/skills/notes/SKILL.md"), "utf8")).toBe(text);
  expect((await run("inventory")).json.items).toEqual([]);
});

test("a server's secret is named, moved, and never printed", async ({ sandbox }) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = randomBytes(32).toString("base64");
  const desk = { command: "node", args: ["desk.mjs"], env: { DESK_TOKEN: SECRET } };
  sandbox.write(sandbox.project, { ".mcp.json": JSON.stringify({ mcpServers: { desk } }) });

  const listed = await sandbox.cli("inventory");
  expect(listed.stdout).toContain("env.DESK_TOKEN holds a secret in plain text.");
  const shown = await sandbox.cli("adopt", "desk", "--json");
  const adopted = await sandbox.cli("adopt", "desk", "--accept", shown.json.digest);
  expect(adopted.stdout).toContain("plugseal approve plugin:desk mcp:desk");

  const config = readFileSync(join(sandbox.project, ".mcp.json"), "utf8");
  expect(Object.keys(JSON.parse(config).mcpServers)).toEqual(["plugseal"]);
  expect(JSON.stringify([listed, shown, adopted])).not.toContain(SECRET);
  const { credentials } = (await sandbox.cli("credentials", "list", "desk", "--json")).json;
  expect(credentials).toMatchObject([{ name: "DESK_TOKEN", set: true }]);
});

test("several are adopted with a digest each, and given back", async ({ sandbox }) => {
  const text = (name: string) => `---\nname: ${name}\ndescription: Helps.\n---\nBe brief.\n`;
  sandbox.write(sandbox.home, {
    ".claude/skills/a/SKILL.md": text("a"),
    ".claude/skills/b/SKILL.md": text("b"),
  });
  const run = (...args: string[]) => sandbox.cli(...args, "--global", "--json");
  const [a, b] = (await run("adopt", "a", "b")).json.reviews.map((each: any) => each.digest);

  expect((await run("adopt", "a", "b", "--accept", a)).code).toBe(2);
  expect((await run("adopt", "a", "b", "--accept", a, a)).json.error.code).toBe("digest-mismatch");
  expect((await run("list")).json.extensions).toEqual([]);

  const done = await sandbox.cli("adopt", "a", "gone", "b", "--accept", a, a, b, "--global");
  expect(done.code).toBe(1);
  expect(done.stdout).toMatch(/Adopted b in Personal. Delivered to Claude Code.*Left as it is/s);
  expect((await run("adopt", "--undo", "a", "b")).json.returned).toHaveLength(2);
  expect((await run("inventory")).json.items).toHaveLength(2);
});
