import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Sandbox, test } from "../support/sandbox.ts";

const SKILL = "---\nname: tidy\ndescription: Tidy notes.\n---\nGroup by area.\n";

async function installTidy(sandbox: Sandbox) {
  const source = sandbox.write("tidy", { "SKILL.md": SKILL });
  const { digest } = (await sandbox.cli("review", source, "--json")).json;
  return sandbox.cli("install", source, "--accept", digest);
}

test("a linked agent gains a skill, has an edit repaired, and loses it again", async ({
  sandbox,
}) => {
  const { cli, project } = sandbox;
  const copy = join(project, ".agents/skills/tidy");
  const dryRun = await cli("link", "codex", "--dry-run");
  expect(dryRun.stdout).toMatch(/^write +mcp_servers\.plugseal in \.codex\/config\.toml$/m);
  expect(dryRun.stdout).toContain("its own trust step");
  expect(readdirSync(project)).toEqual([".git"]);

  expect((await cli("link", "codex")).code).toBe(0);
  await installTidy(sandbox);
  expect(readFileSync(join(copy, "SKILL.md"), "utf8")).toBe(SKILL);
  expect((await cli("agents")).stdout).toMatch(/^codex .* linked, 5 deliveries$/m);

  sandbox.write(copy, { "SKILL.md": "Edited." });
  expect(await cli("verify", "--json")).toMatchObject({
    code: 1,
    json: { deliveryFaults: [{ code: "delivery-edited", extension: "skill:tidy" }] },
  });
  expect((await cli("sync")).stdout).toMatch(/^repaired +\.agents\/skills\/tidy$/m);
  expect((await cli("verify")).code).toBe(0);

  await cli("disable", "tidy");
  expect(existsSync(copy)).toBe(false);
  await cli("unlink", "codex");
  expect(readdirSync(project)).toEqual([".codeagent", ".git"]);
});

test("a conflict is a warning beside an install, and fails a sync", async ({ sandbox }) => {
  const { cli, project } = sandbox;
  const mine = sandbox.write(join(project, ".claude/skills/tidy"), { "SKILL.md": "Mine." });
  await cli("link", "claude");
  expect(await installTidy(sandbox)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(".claude/skills/tidy: Something that Plugseal did not write"),
  });
  expect(await cli("sync", "--json")).toMatchObject({
    code: 1,
    json: { steps: [{ action: "conflict" }], error: { code: "delivery-conflict" } },
  });
  expect(readFileSync(join(mine, "SKILL.md"), "utf8")).toBe("Mine.");
  expect((await cli("link", "emacs")).code).toBe(2);
});
