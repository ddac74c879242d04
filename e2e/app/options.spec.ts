import { button, expect, openTab, test } from "../support/app.ts";
import { option } from "../support/db-plugin.ts";
import { cliJson } from "../support/packages.ts";

test("a plugin's plain and sensitive options are on its Settings tab", async ({ app, sandbox }) => {
  const userConfig = {
    region: option("string", { title: "Region", default: "eu" }),
    token: option("string", { title: "Access token", sensitive: true, required: true }),
  };
  const files = {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", userConfig }),
    "commands/go.md": "Go.",
  };
  await app.choose("folder", sandbox.write("kit", files));
  await button(app.preview, "Import").click();
  await expect(app.preview).toBeHidden();
  await button(app.details, "Enable").click();
  await app.dialogs.press("Enable");

  const settings = await openTab(app.details, "Settings");
  const sensitive = settings.getByRole("region", { name: "Sensitive options" });
  await expect(sensitive.getByLabel("Access token", { exact: true })).toHaveAttribute(
    "type",
    "password",
  );
  await expect(sensitive).toContainText("Not set");
  await settings.getByRole("textbox", { name: /region/i }).fill("us");
  await settings.getByRole("button", { name: /^Save region/i }).click();
  await expect(app.notifications).toContainText("Saved");
  expect(JSON.stringify(await cliJson(sandbox, "config", "list", "kit"))).toContain('"us"');
});
