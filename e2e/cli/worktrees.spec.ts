import { spawnSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, expect, test } from "../support/sandbox.ts";

const RULES = ".cortex/config.toml";
const SERVER = ["release-review", "release-desk"];

test("a worktree has its project's credentials, approved rules and approved tools", ({
  sandbox,
}) => {
  test.slow();
  const env = { ...sandbox.env, PLUGSEAL_VAULT_KEY: Buffer.alloc(32, 1).toString("base64") };
  const json = (cwd: string, args: string[], input = "") => {
    const options = { cwd, env, input, encoding: "utf8" } as const;
    return JSON.parse(spawnSync(process.execPath, [CLI, ...args, "--json"], options).stdout);
  };
  const shop = sandbox.write("shop", { [RULES]: '[permission.mcp]\n"*" = "allow"\n' });
  const git = (...args: string[]) => {
    const who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    expect(spawnSync("git", [...who, ...args], { cwd: shop, env }).status).toBe(0);
  };
  git("init");
  const source = sandbox.copyExample();
  const { digest, boundaries } = json(shop, ["review", source]);
  json(shop, ["install", source, "--accept", digest]);
  json(shop, ["approve", SERVER[0], boundaries[0].id, "--accept", boundaries[0].hash]);
  json(shop, ["credentials", "set", ...SERVER, "RELEASE_STAMP_KEY"], "a-secret");
  const rules = json(shop, ["permissions"]).files.find(({ digest }) => digest);
  json(shop, ["permissions", "approve", RULES, "--accept", rules.digest]);
  json(shop, ["tools", ...SERVER]);
  git("add", ".");
  git("commit", "-m", "Add extensions");
  const [tree, clone] = ["tree", "clone"].map((name) => join(sandbox.root, name));
  git("worktree", "add", tree);
  git("clone", ".", clone);

  const tool = ["--tool", "release-desk__stamp_notes", "--input", '{"notes":"Done."}'];
  const stamp = (cwd: string) => json(cwd, ["run", SERVER[0], ...tool]);
  const expected = createHmac("sha256", "a-secret").update("Done.").digest("hex");
  expect(JSON.stringify(stamp(tree))).toContain(expected);
  // A list of tools that was not shared would be pinned a second time.
  const journal = readFileSync(join(sandbox.plugsealHome, "audit/events.jsonl"), "utf8");
  expect(journal.match(/first-start/g)).toHaveLength(1);
  expect(stamp(clone).error.code).toBe("approval-required");
  appendFileSync(join(tree, RULES), "# Another branch.\n");
  expect(stamp(tree).error).toBeDefined();
  expect(JSON.stringify(stamp(shop))).toContain(expected);
});
