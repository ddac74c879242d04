import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type App, button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, installedAt, skillText, statuses } from "../support/packages.ts";

async function link({ page, dialogs }: App, label: string) {
  await button(page, `Link ${label}`).click();
  const question = await dialogs.press("Link");
  await expect(button(page, `Unlink ${label}`)).toBeVisible();
  return question.detail;
}

test("linked agents get what is enabled, and lose it when it changes", async ({ app, sandbox }) => {
  const { page, details, dialogs, notifications } = app;
  const audit = await auditor(app);
  const folder = installedAt(sandbox, "skill", "tidy");
  const copies = [".claude", ".agents"].map((each) => join(sandbox.project, each, "skills/tidy"));
  const delivered = () => copies.map((copy) => existsSync(join(copy, "SKILL.md")));
  sandbox.write(folder, { "SKILL.md": skillText("tidy") });

  await test.step("Enable points to the panel while no agent is linked", async () => {
    await button(details, "Enable").click();
    await dialogs.press("Enable");
    await button(notifications, "Link an agent to use it").click();
  });

  await test.step("one question gives the plan, and Cancel writes nothing", async () => {
    await button(page, "Link Claude Code").click();
    expect((await dialogs.press("Cancel")).detail).toContain(".claude/skills/tidy");
    await button(page, "Options of Claude Code").click();
    const plan = page.getByRole("dialog", { name: "Options of Claude Code" });
    await expect(plan).toContainText(".claude/skills/tidy");
    await audit("plan");
    await button(plan, "Link").click();
    expect((await dialogs.press("Cancel")).detail).toContain(".claude/skills/tidy");
    await expect(button(plan, "Link")).toBeEnabled();
    await button(plan, "Cancel").click();
    expect(existsSync(join(sandbox.project, ".claude"))).toBe(false);
  });

  await test.step("linking delivers it", async () => {
    await link(app, "Claude Code");
    await expect(notifications).toContainText("Delivered: tidy.");
    await link(app, "Codex");
    expect(delivered()).toEqual([true, true]);
    await expect(page.getByRole("region", { name: "Deliveries" })).toContainText("Up to date");
    await expect(page.getByRole("note").filter({ hasText: "In Codex" })).toContainText(/trust/i);
    await expect(page.getByRole("note").filter({ hasText: "Not covered" })).toContainText("Codex");
    await expect(page.getByRole("region", { name: "Unmanaged" })).toContainText("No other skill");
    await audit("linked");
  });

  await test.step("an edited copy is repaired on the next look, and reported", async () => {
    sandbox.write(copies[0]!, { "SKILL.md": "Edited." });
    await app.call("getState", {});
    await expect(notifications).toContainText("The edited copy is in the trash");
    expect(readFileSync(join(copies[0]!, "SKILL.md"), "utf8")).toContain("Be brief.");
  });

  await test.step("an edit withdraws it, and approving the edit delivers that", async () => {
    sandbox.write(folder, { "SKILL.md": skillText("tidy", "Helps.", "Be thorough.") });
    await expect.poll(delivered).toEqual([false, false]);
    await app.show("Skills");
    await button(details, "Approve changes").click();
    await dialogs.press("Enable");
    await expect(app.row("tidy")).toContainText("Enabled");
    expect(readFileSync(join(copies[0]!, "SKILL.md"), "utf8")).toContain("Be thorough.");
  });

  await test.step("unlinking one agent leaves the other's copy", async () => {
    await app.show("Agents");
    await button(page, "Unlink Claude Code").click();
    const plan = page.getByRole("dialog", { name: "Unlink Claude Code" });
    await expect(plan.getByRole("listitem").filter({ hasText: "skills/tidy" })).toContainText(
      "Remove",
    );
    await button(plan, "Unlink").click();
    await expect(button(page, "Link Claude Code")).toBeVisible();
    expect(delivered()).toEqual([false, true]);
  });
});

test("a plugin that is partly delivered says so, with each next step", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { page, details } = app;
  const audit = await auditor(app);
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "true" }] }] };
  sandbox.write(installedAt(sandbox, "plugin", "kit"), {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", description: "Tidies up." }),
    "skills/tidy/SKILL.md": skillText("tidy"),
    "hooks/hooks.json": JSON.stringify({ hooks }),
  });
  sandbox.write(installedAt(sandbox, "skill", "notes"), { "SKILL.md": skillText("notes") });
  sandbox.write(sandbox.project, { ".claude/skills/notes/SKILL.md": "Mine." });
  for (const id of ["kit", "notes"]) {
    await cliJson(sandbox, "enable", id, "--accept", (await cliJson(sandbox, "review", id)).digest);
  }
  const deliveries = page.getByRole("region", { name: "Deliveries" });

  await test.step("with no agent linked, its row and its page say what is off", async () => {
    await app.show("Plugins");
    await expect(app.row("kit")).toContainText(/Enabled in part.*Off: 1 hook/);
    await expect(details).toContainText(/Enabled in part.*Off: 1 hook/);
  });

  await test.step("the preview names the parts, and its conflict offers no sync", async () => {
    await app.show("Agents");
    await button(page, "Options of Claude Code").click();
    const plan = page.getByRole("dialog", { name: "Options of Claude Code" });
    await expect(plan).toContainText("Adopt, rename or remove it");
    await expect(plan).toContainText("Partly delivered");
    await expect(button(plan, "Sync now")).toBeHidden();
    await audit("plan with parts");
    await button(plan, "Cancel").click();
    expect(await link(app, "Claude Code")).toMatch(/Not delivered in full:.*kit.*hook/s);
  });

  await test.step("trust in the folder ends one reason", async () => {
    await expect(deliveries).toContainText("Claude Code waits until you trust this folder.");
    await audit("partly delivered");
    const projects = { [sandbox.project.replaceAll("\\", "/")]: { hasTrustDialogAccepted: true } };
    sandbox.write(sandbox.home, { ".claude.json": JSON.stringify({ projects }) });
    await button(deliveries, "Check again").click();
    await expect(deliveries).not.toContainText("trust this folder");
  });

  await test.step("its row and its page say so until the hook is approved", async () => {
    await button(deliveries, "Open kit").click();
    await expect(app.row("kit")).toContainText("Partly delivered");
    await details.getByRole("button", { name: "In Claude Code" }).click();
    await expect(details).toContainText("It is not approved.");
    await audit("page of a partly delivered plugin");
    const [{ id, hash }] = (await cliJson(sandbox, "review", "kit")).boundaries;
    await cliJson(sandbox, "approve", "kit", id, "--accept", hash);
    await expect(app.row("kit")).not.toContainText(/Partly delivered|in part|Off:/);
  });
});

test("the first run adopts what the agents already load, under one confirmation", async ({
  launch,
  sandbox,
}) => {
  const secret = "k3Jx9QmZp2Lw8RtV5nYc";
  const tracker = { command: "node", args: ["tracker.mjs"], env: { TRACKER_TOKEN: secret } };
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "./format.sh" }] }] };
  sandbox.write(sandbox.project, {
    ".mcp.json": JSON.stringify({ mcpServers: { tracker } }),
    ".claude/settings.json": JSON.stringify({ hooks }),
    ".claude/skills/today/SKILL.md": skillText("today", "Tells the date.", "It is !`date`"),
  });
  sandbox.write(sandbox.home, { ".claude/skills/notes/SKILL.md": skillText("notes") });
  const app = await launch("--workspace", sandbox.project);
  const { page, dialogs } = app;
  const audit = await auditor(app);

  const found = page.getByRole("region", { name: "Already in your agents" });
  await expect(found).toContainText(/Found on this computer: Claude Code.*2 deserve a look/);
  await expect(found.getByRole("listitem")).toContainText([
    "Secret in plain text",
    "Runs code",
    "Personal",
    "./format.sh",
  ]);
  expect(JSON.stringify(await app.call("getInventories", {}))).not.toContain(secret);
  await audit("first run, with an inventory");

  await found.getByRole("checkbox", { name: "Select all" }).check();
  await button(found, "Review and adopt 3").click();
  const review = page.getByRole("dialog", { name: "Review before adopting" });
  await expect(review).toContainText("What adopting does");
  // There is no keyring for its secret.
  await expect(review.getByRole("option", { name: "tracker" })).toContainText("Cannot be adopted");
  await audit("review before adopting");
  await button(review, "Adopt 2").click();
  await dialogs.press("Cancel");
  expect(await statuses(sandbox)).toEqual({});
  await button(review, "Adopt 2").click();
  const { message, detail } = await dialogs.press("Adopt all");
  expect(message).toBe("Adopt 2 extensions in project and Personal?");
  expect(detail).toMatch(/stays as it is.*links Claude Code in project; Claude Code in Personal/s);

  const result = page.getByRole("dialog", { name: "Adopted 2 extensions" });
  await expect(result).toContainText(/tracker.*today.*notes.*Delivered to Claude Code/);
  await audit("result of adopting");
  expect(await statuses(sandbox)).toEqual({ today: "enabled" });
  expect(readFileSync(join(sandbox.project, ".claude/skills/today/SKILL.md"), "utf8")).toContain(
    "!`date`",
  );
  expect(readFileSync(join(sandbox.project, ".mcp.json"), "utf8")).toContain(secret);

  await button(result, "Undo").click();
  await dialogs.press("Undo adoption");
  await expect(found.getByRole("checkbox", { name: "Select all 3" })).toBeVisible();
  expect(await statuses(sandbox)).toEqual({});
});

test("an agent's own plugin is adopted, and given back", async ({ launch, sandbox }) => {
  const copy = join(sandbox.home, ".codex/plugins/cache/shop/kit/local");
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "./check.sh" }] }] };
  sandbox.write(copy, {
    ".codex-plugin/plugin.json": JSON.stringify({ name: "kit", description: "Tidies up." }),
    "skills/tidy/SKILL.md": skillText("tidy"),
    "hooks/hooks.json": JSON.stringify({ hooks }),
  });
  sandbox.write(sandbox.home, { ".codex/config.toml": '[plugins."kit@shop"]\nenabled = true\n' });
  const config = () => readFileSync(join(sandbox.home, ".codex/config.toml"), "utf8");
  const { page, dialogs } = await launch("--workspace", sandbox.project);

  await page.getByRole("navigation").getByText("Agents").click();
  await button(page, "Review kit").click();
  const review = page.getByRole("dialog", { name: "Review before adopting" });
  await expect(review).not.toContainText("A guard would stop running");
  await review.getByRole("checkbox", { checked: true }).click();
  await expect(review).toContainText("A guard would stop running");
  await button(review, "Adopt").click();
  expect((await dialogs.press("Adopt")).detail).toContain("is a guard, and is not approved");
  await button(page.getByRole("dialog", { name: "Adopted 1 extension" }), "Done").click();
  expect(config()).toContain("enabled = false");

  await button(page, "Undo adoption of kit").click();
  await dialogs.press("Undo adoption");
  await expect(button(page, "Review kit")).toBeVisible();
  expect(config()).toContain("enabled = true");
});

test("Disable withdraws a delivery that git tracks, and says so", async ({ app, sandbox }) => {
  const { details, dialogs, notifications } = app;
  const git = (...args: string[]) => execFileSync("git", ["-C", sandbox.project, ...args]);
  git("init", "--quiet");
  sandbox.write(installedAt(sandbox, "skill", "tidy"), { "SKILL.md": skillText("tidy") });
  await button(details, "Enable").click();
  await dialogs.press("Enable");
  await expect(app.row("tidy")).toContainText("Enabled");
  await sandbox.cli("link", "claude");
  git("add", "--force", ".claude/skills");
  await button(details, "Disable").click();
  await expect(notifications).toContainText("Git tracks .claude/skills/tidy");
  await expect(notifications).toContainText("Commit its deletion");
  expect(existsSync(join(sandbox.project, ".claude/skills/tidy"))).toBe(false);
});
