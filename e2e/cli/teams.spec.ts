import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLE, expect, test } from "../support/sandbox.ts";

test("one person reviews, CI checks a clone, and a teammate enables the set", async ({
  sandbox,
}) => {
  const { cli, project, env } = sandbox;
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project, env }).toString();
  const json = async (...args: string[]) => (await cli(...args, "--json")).json;

  const { fingerprint } = await json("keygen");
  await cli("import", EXAMPLE);
  const { id, digest, boundaries } = await json("review", "release-review");
  const signing = ["attest", id, "--name", "Security", "--boundary", boundaries[0].id];
  expect((await json(...signing)).error.code).toBe("approval-required");
  expect((await cli(...signing, "--accept", digest)).stdout).toContain(fingerprint);
  expect((await cli("lock")).code).toBe(0);
  git("init", "--quiet");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Lock");

  const clone = join(sandbox.root, "clone");
  git("clone", "--quiet", "--config", "core.autocrlf=true", project, clone);
  env.HOME = join(sandbox.root, "no-home");
  env.PLUGSEAL_HOME = join(env.HOME, ".plugseal");
  const verify = ["-C", clone, "verify", "--reviewer", fingerprint];
  expect((await cli(...verify)).stdout).toContain("against the lockfile and signed reviews");
  expect(existsSync(env.HOME)).toBe(false);
  expect((await json("-C", clone, "install")).extensions).toMatchObject([{ status: "disabled" }]);

  await cli("-C", clone, "reviewers", "trust", fingerprint);
  const enable = ["-C", clone, "enable", "--reviewed-by", fingerprint];
  expect((await json(...enable)).error.code).toBe("approval-required");
  const { hash } = await json("-C", clone, "reviewers", "show", fingerprint);
  expect((await cli(...enable, "--accept", hash)).code).toBe(0);
  expect(await json("-C", clone, "show", id)).toMatchObject({
    status: "enabled",
    boundaries: [{ approved: true }],
    reviews: [{ status: "valid", fingerprint, name: "Security", trusted: true }],
  });

  sandbox.write(clone, { ".codeagent/skills/stray/SKILL.md": "Stray." });
  expect((await json(...verify)).faults).toMatchObject([{ id: "stray", code: "extra" }]);
});
