import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { VAULT_KEY } from "../support/db-plugin.ts";
import { installServers } from "../support/gateway.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";

const LONG_NAME = "为团队整理每周会议记录并生成发布说明的助手".repeat(3);

test("each row of the queue leads to its decision, and then leaves", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  sandbox.env.PLUGSEAL_VAULT_KEY = VAULT_KEY;
  const writeSkill = (name: string, body: string) =>
    sandbox.write(name, { "SKILL.md": skillText(name, "Helps.", body) });
  await install(sandbox, writeSkill("notes", "Be brief."));
  await install(sandbox, writeSkill("tidy", "Be neat."));
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "echo hello" }] }] };
  await install(
    sandbox,
    sandbox.write("greeter", {
      ".claude-plugin/plugin.json": JSON.stringify({ name: LONG_NAME, description: "Greets." }),
      "hooks/hooks.json": JSON.stringify({ hooks }),
    }),
  );
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a placeholder as manifests write it
  const env = { TOKEN: "${TOKEN}" };
  await installServers(sandbox, "kit", { main: { command: "node", args: ["-v"], env } });
  writeSkill("notes", "Be thorough.");

  const app = await launch("--workspace", sandbox.project);
  const { page, details, dialogs } = app;
  const audit = await auditor(app);
  const link = page.getByRole("navigation").getByRole("button", { name: "Waiting" });
  const rows = page.getByRole("region", { name: "To decide" }).getByRole("listitem");
  await expect(link).toHaveText("Waiting2");
  appendFileSync(join(installedAt(sandbox, "skill", "tidy"), "SKILL.md"), "More.");
  await expect(link).toHaveText("Waiting3");

  await app.menu("Waiting");
  await button(page, "Check for updates").click();
  await expect(rows).toContainText([
    "Its files changed",
    "needs a value for TOKEN",
    "The hook that runs when a session starts",
    "An update is available",
  ]);
  const { waiting } = await cliJson(sandbox, "waiting", "--updates");
  expect(waiting.map(({ reason }: any) => reason)).toEqual(["changed", "value", "parts", "update"]);
  await audit("the queue");

  await button(page, "Review update: notes").click();
  await button(page.getByRole("dialog"), "Approve update").click();
  await dialogs.press("Update");
  await expect(link).toHaveText("Waiting3");

  await button(page, "Review changes: tidy").click();
  await expect(details.getByRole("tabpanel", { name: "Changes" })).toContainText("More.");
  await cliJson(sandbox, "restore", "tidy");
  await link.click();

  await button(page, "Enter it: kit").click();
  await expect(details.getByRole("tabpanel", { name: "Servers" })).toContainText("TOKEN");
  await cliJson(sandbox, "disable", "kit");
  await link.click();

  await page.getByRole("button", { name: "Leave off" }).press("Enter");
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  await expect(page.getByRole("region", { name: "Left off" })).toContainText("will stay off");
  await expect(link).toHaveText("Waiting");
  await audit("nothing waits");

  await button(page, `Review: ${LONG_NAME}`).click();
  await page
    .getByRole("dialog")
    .getByRole("checkbox", { name: /^Approve the hook/ })
    .check();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^(Approve|Enable)/ })
    .click();
  await dialogs.press("Approve");
  await expect(page.getByRole("region", { name: "Left off" })).toBeHidden();

  for (const name of ["notes", "tidy"]) {
    writeSkill(name, "Be kind.");
  }
  await button(page, "Check for updates").click();
  await button(page, "Review all 2 updates").click();
  await button(page.getByRole("dialog"), "Update 2").click();
  await dialogs.press("Update all");
  await expect(link).toHaveText("Waiting");

  for (const name of ["notes", "tidy"]) {
    appendFileSync(join(installedAt(sandbox, "skill", name), "SKILL.md"), "More.");
  }
  await button(page, "Review all 2 approvals").click();
  await button(page.getByRole("dialog"), "Enable 2").click();
  await dialogs.press("Enable all");
  await expect(link).toHaveText("Waiting");
});
