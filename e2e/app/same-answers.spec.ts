import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeCortex } from "../../electron/testing/cortex.ts";
import { button, expect, test } from "../support/app.ts";
import { cliJson, install, skillText, statuses } from "../support/packages.ts";
import { CLI } from "../support/sandbox.ts";
import { leaveToWatcher } from "../support/watcher.ts";

test("a changed Personal skill leaves the agents, also from a project", async ({
  launch,
  sandbox,
}) => {
  const installed = join(sandbox.home, ".codeagent/skills/tidy");
  const isDelivered = () => existsSync(join(sandbox.home, ".claude/skills/tidy/SKILL.md"));
  const write = (body: string) =>
    sandbox.write(installed, { "SKILL.md": skillText("tidy", "Helps.", body) });
  write("Approved.");
  const { digest } = await cliJson(sandbox, "review", "tidy", "--global");
  await cliJson(sandbox, "enable", "tidy", "--accept", digest, "--global");
  await cliJson(sandbox, "link", "claude", "--global");

  await test.step("the terminal's gateway", async () => {
    const { project: cwd, env } = sandbox;
    const gateway = spawn(process.execPath, [CLI, "serve"], { cwd, env });
    try {
      expect(isDelivered()).toBe(true);
      write("Edited.");
      await expect.poll(isDelivered).toBe(false);
      write("Approved.");
      await expect.poll(isDelivered).toBe(true);
    } finally {
      gateway.stdin.end();
      await once(gateway, "exit");
    }
  });

  await test.step("the window", async () => {
    await leaveToWatcher(await launch("--workspace", sandbox.project));
    expect(isDelivered()).toBe(true);
    write("Edited.");
    await expect.poll(isDelivered).toBe(false);
    write("Approved.");
    await expect.poll(isDelivered).toBe(true);
  });
});

test("a restricted Cortex plugin needs its hash in both", async ({ launch, sandbox }) => {
  const policy = { "policy.json": '{"plugin_install": "restricted"}' };
  sandbox.env.PLUGSEAL_ORG_POLICY_DIR = sandbox.write("policy", policy);
  const source = await writeCortex(join(sandbox.root, "tally"));
  const app = await launch("--workspace", sandbox.project);

  await test.step("install", async () => {
    const { stderr } = await sandbox.cli("install", source);
    expect(stderr).toContain("requires --accept-command");
    await app.choose("folder", source);
    await button(app.preview, "Import").click();
    const review = `plugseal plugin install ${source} --json`;
    await expect(app.page.getByText("requires --accept-command")).toContainText(review);
    expect((await cliJson(sandbox, "plugin", "install", source)).id).toBe("tally");
    expect(await statuses(sandbox)).toEqual({});
  });

  await test.step("update", async () => {
    const digest = await install(sandbox, source);
    await writeCortex(source, { version: "0.3.0" });
    expect((await sandbox.cli("update", "tally")).stderr).toContain("requires --accept-command");
    const ref = { kind: "plugin", id: "tally" };
    const previews = await app.call("previewUpdates", { refs: [ref], from: { type: "origin" } });
    const { token } = previews.value[0].value;
    const { error } = await app.call("applyUpdates", {
      updates: [{ token, boundaries: [], replaceEdits: false }],
    });
    expect(error.code).toBe("policy-restricted");
    expect((await cliJson(sandbox, "show", "tally")).digest).toBe(digest);
  });
});

test("every preview of a source shows a teammate's signed review", async ({ app, sandbox }) => {
  const source = sandbox.write("notes", { "SKILL.md": skillText("notes") });
  const digest = await install(sandbox, source);
  const { fingerprint } = await cliJson(sandbox, "keygen");
  await cliJson(sandbox, "attest", "notes", "--accept", digest);
  await cliJson(sandbox, "remove", "notes", "-y");

  const { reviews } = await cliJson(sandbox, "review", source);
  expect(reviews).toMatchObject([{ status: "valid", fingerprint }]);
  expect((await cliJson(sandbox, "install", source)).reviews).toEqual(reviews);
  await app.choose("folder", source);
  const signed = app.preview.getByRole("region", { name: "Signed reviews" });
  await expect(signed).toContainText(fingerprint.slice(0, 12));
});
