import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLE, expect, test } from "../support/sandbox.ts";

const WRONG = "0".repeat(64);
const skill = (name: string, body = "Do it.") =>
  `---\nname: ${name}\ndescription: D.\n---\n${body}\n`;

test("review, import, enable, drift, approve again, remove and undo", async ({ sandbox }) => {
  const { cli, project } = sandbox;
  const status = async () => (await cli("list", "--json")).json.extensions[0]?.status;

  const review = (await cli("review", EXAMPLE, "--json")).json;
  expect(review).toMatchObject({
    id: "release-review",
    format: "codeagent",
    signature: { status: "unsigned" },
    boundaries: [{ id: "mcp:release-desk", kind: "mcp", approved: false }],
    leftOut: [],
  });
  expect(review.manifestDigest).toMatch(/^[0-9a-f]{64}$/);
  expect(readdirSync(project)).toEqual([".git"]);
  expect(existsSync(sandbox.plugsealHome)).toBe(false);
  expect((await cli("verify", "--json")).json.error.code).toBe("nothing-to-verify");

  expect((await cli("import", EXAMPLE)).code).toBe(0);
  expect((await cli("enable", "release-review", "--json")).json.error.code).toBe(
    "approval-required",
  );
  expect((await cli("enable", "release-review", "--accept", WRONG)).code).toBe(1);
  expect(await status()).toBe("disabled");
  expect((await cli("enable", "release-review", "--accept", review.digest)).code).toBe(0);
  const [{ id, hash }] = review.boundaries;
  expect((await cli("approve", "release-review", id, "--accept", hash)).code).toBe(0);
  expect((await cli("show", "release-review", "--json")).json).toMatchObject({
    status: "enabled",
    boundaries: [{ approved: true }],
  });
  expect((await cli("verify")).code).toBe(0);
  expect((await cli("list", "--disabled", "--json")).json.extensions).toEqual([]);

  appendFileSync(
    join(project, ".codeagent/plugins/release-review/server.mjs"),
    "// private edit\n",
  );
  expect(await status()).toBe("changed");
  expect((await cli("list", "--enabled", "--json")).json.extensions).toEqual([]);
  expect((await cli("verify")).code).toBe(1);
  expect((await cli("review", "release-review")).stdout).toContain("+ // private edit");
  const { digest } = (await cli("review", "plugin:release-review", "--json")).json;
  expect((await cli("enable", "release-review", "--accept", digest)).code).toBe(0);
  expect((await cli("disable", "release-review")).code).toBe(0);

  expect((await cli("remove", "release-review")).code).toBe(1);
  expect((await cli("remove", "release-review", "-y")).code).toBe(0);
  expect(await status()).toBeUndefined();
  expect((await cli("trash", "recover", "release-review")).code).toBe(0);
  expect(await status()).toBe("disabled");

  const { events } = (await cli("audit", "--json")).json;
  expect(events.map((event: any) => event.detail.code ?? event.kind)).toEqual([
    "imported",
    "approval-required",
    "digest-mismatch",
    "enabled",
    "boundary-approved",
    "enabled",
    "disabled",
    "removed",
    "recovered",
  ]);
  const journal = readFileSync(join(sandbox.plugsealHome, "audit/events.jsonl"), "utf8");
  expect(journal).not.toMatch(/private edit|changelog/i);
});

test("install writes nothing without the right pin", async ({ sandbox }) => {
  const { cli, project } = sandbox;
  const source = sandbox.write("tidy", { "SKILL.md": skill("tidy") });
  const review = await cli("install", source, "--json");
  expect(review.code).toBe(0);
  expect((await cli("install", source)).code).toBe(1);
  expect((await cli("install", source, "--accept", review.json.digest.slice(0, 12))).code).toBe(1);
  expect(readdirSync(project)).toEqual([".git"]);

  expect((await cli("install", source, "--accept", review.json.digest, "--global")).code).toBe(0);
  expect((await cli("list", "--json")).json.extensions).toEqual([]);
  expect((await cli("-C", sandbox.home, "list", "--json")).json.extensions).toMatchObject([
    { id: "tidy", format: "skill", status: "enabled", digest: review.json.digest },
  ]);
});

test("sign, trust, flip a byte, revoke", async ({ sandbox }) => {
  const { cli } = sandbox;
  const source = sandbox.copyExample();
  expect((await cli("keygen", join(source, "key.pem"), "--json")).json.error.code).toBe(
    "key-in-package",
  );
  const { fingerprint } = (await cli("keygen", "--json")).json;
  expect((await cli("sign", source, "--publisher", "Example")).code).toBe(0);
  const { signature, digest } = (await cli("review", source, "--json")).json;
  expect(signature).toEqual({ status: "valid", fingerprint, covers: "all-files" });

  const install = ["install", source, "--accept", digest, "--json"];
  expect((await cli(...install)).json.error.code).toBe("publisher-untrusted");
  expect((await cli(...install, "--trust-publisher", fingerprint)).code).toBe(0);
  expect((await cli("publishers", "--json")).json.publishers).toMatchObject([{ fingerprint }]);
  expect((await cli("publishers", "revoke", fingerprint, "--json")).json.disabled).toHaveLength(1);

  appendFileSync(join(source, "server.mjs"), " ");
  const tampered = await cli("review", source, "--json");
  expect(tampered).toMatchObject({ code: 1, json: { signature: { status: "invalid" } } });
  expect((await cli("validate", source)).code).toBe(1);
  expect((await cli("import", source, "--global", "--json")).json.error.code).toBe(
    "invalid-signature",
  );
});

test("usage errors exit 2, and every failure has a code, a message and a hint", async ({
  sandbox,
}) => {
  const attempts = [
    [2, "frobnicate"],
    [2, "list", "--nope"],
    [2, "enable"],
    [2, "enable", "a", "b", "--accept", WRONG],
    [2, "list", "--global", "-C", "."],
    [1, "show", "absent"],
    [1, "list", "-C", "absent"],
    [1, "validate", "."],
  ] as const;
  for (const [code, ...args] of attempts) {
    const result = await sandbox.cli(...args, "--json");
    expect(result.code, args.join(" ")).toBe(code);
    expect(Object.keys(result.json.error)).toEqual(["code", "message", "hint"]);
  }
});

test("a clash between kinds is settled by a prefix", async ({ sandbox }) => {
  await sandbox.cli("import", EXAMPLE);
  await sandbox.cli("import", sandbox.write("s", { "SKILL.md": skill("release-review") }));
  expect((await sandbox.cli("show", "release-review", "--json")).json.error.code).toBe(
    "ambiguous-id",
  );
  expect((await sandbox.cli("show", "skill:Release-Review", "--json")).json.format).toBe("skill");
});

test("package text cannot steer the terminal, and validate prints no body", async ({ sandbox }) => {
  const hostile = "SECRET-BODY \u001b]0;title\u0007 \u009b2J \u202e \r";
  const source = sandbox.write("hostile", { "SKILL.md": `# Title\n\n${hostile}x\n` });
  await sandbox.cli("import", source);
  for (const args of [["review", source], ["scan", source], ["list"], ["list", "--json"]]) {
    const { stdout } = await sandbox.cli(...args);
    expect(stdout).toContain("SECRET-BODY");
    for (const character of "\u001b\u0007\u009b\u202e\r") {
      expect(stdout).not.toContain(character);
    }
  }
  for (const flags of [[], ["--json"]]) {
    const result = await sandbox.cli("validate", source, ...flags);
    expect(result.code).toBe(0);
    expect(result.stdout).not.toContain("SECRET-BODY");
  }
});

test("racing processes lose no update", async ({ sandbox }) => {
  const names = Array.from({ length: 8 }, (_, index) => `skill-${index}`);
  const results = await Promise.all(
    names.map(async (name) => {
      const source = sandbox.write(name, { "SKILL.md": skill(name) });
      const { digest } = (await sandbox.cli("review", source, "--json")).json;
      return sandbox.cli("install", source, "--accept", digest);
    }),
  );
  expect(results.map(({ code }) => code)).toEqual(names.map(() => 0));
  expect((await sandbox.cli("list", "--enabled", "--json")).json.extensions).toHaveLength(8);
});

test("a checkout with autocrlf has the same digest", async ({ sandbox }) => {
  const { project, root, env } = sandbox;
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: project, env, stdio: "pipe" });
  const source = sandbox.write("tidy", { "SKILL.md": skill("tidy") });
  const [{ digest }] = (await sandbox.cli("import", source, "--json")).json.imported;
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Add");
  git("clone", "-c", "core.autocrlf=true", ".", join(root, "clone"));
  const { extensions } = (await sandbox.cli("list", "-C", join(root, "clone"), "--json")).json;
  expect(extensions).toMatchObject([{ digest, status: "disabled" }]);
});
