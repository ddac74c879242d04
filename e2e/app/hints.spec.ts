import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, installedAt, skillText } from "../support/packages.ts";

test("a hint's button leads to the decision, and does not make it", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  const skill = skillText("live", "Tells the date.", "Today is !`date`.");
  sandbox.write(installedAt(sandbox, "skill", "live"), { "SKILL.md": skill });
  const { digest } = await cliJson(sandbox, "review", "live");
  await cliJson(sandbox, "enable", "live", "--accept", digest);
  await cliJson(sandbox, "link", "claude");

  const app = await launch("--workspace", sandbox.project);
  await app.show("Agents");
  const deliveries = app.page.getByRole("region", { name: "Deliveries" });
  await expect(deliveries).toContainText("Its active content is not approved.");
  await expect(deliveries).not.toContainText("plugseal approve");
  await (await auditor(app))("hint");
  await button(deliveries, "Open live").click();
  await expect(app.details).toContainText("Tells the date.");
  expect((await cliJson(sandbox, "plan")).omissions).toHaveLength(1);
});

test("a toast's button syncs", async ({ app, sandbox }) => {
  const { details, dialogs, notifications } = app;
  await cliJson(sandbox, "link", "claude");
  sandbox.write(installedAt(sandbox, "skill", "tidy"), { "SKILL.md": skillText("tidy") });
  // A file where the skills' folder belongs.
  rmSync(join(sandbox.project, ".claude/skills"), { recursive: true, force: true });
  sandbox.write(join(sandbox.project, ".claude"), { skills: "In the way." });
  await button(details, "Enable").click();
  await dialogs.press("Enable");
  await expect(button(notifications, "Sync now")).toBeVisible();

  rmSync(join(sandbox.project, ".claude/skills"));
  await button(notifications, "Sync now").click();
  await expect(notifications).toContainText("Synced.");
  await expect(button(notifications, "Sync now")).toBeHidden();
  expect(existsSync(join(sandbox.project, ".claude/skills/tidy/SKILL.md"))).toBe(true);
});
