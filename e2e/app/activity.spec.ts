import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, install, skillText } from "../support/packages.ts";

test("filters the journal, and says when it shows only the latest", async ({ app, sandbox }) => {
  const { page } = app;
  const audit = await auditor(app);
  const journal = page.getByRole("region", { name: "Journal" });
  const entries = journal.getByRole("listitem");
  for (const name of ["tidy", "notes"]) {
    await install(sandbox, sandbox.write(name, { "SKILL.md": skillText(name) }));
  }
  await cliJson(sandbox, "disable", "tidy");
  await app.show("Activity");
  await expect(entries).toHaveCount(5);
  await expect(journal).not.toContainText("Only the latest");

  await journal.getByRole("combobox", { name: "Kind" }).selectOption("Enabled");
  await expect(entries).toHaveText([/enabled the skill “notes”/, /enabled the skill “tidy”/]);
  await journal.getByRole("combobox", { name: "Extension" }).selectOption("skill:tidy");
  await expect(entries).toHaveText([/enabled the skill “tidy”/]);
  await app.menu("Find");
  await expect(journal.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("DISABLED");
  await expect(journal).toContainText("No entry matches");
  await audit("no match");
  await button(journal, "Clear filters").click();
  await journal.getByRole("searchbox").fill("tidy DISABLED");
  await expect(entries).toHaveText([/Disabled the skill “tidy”/]);

  const detail = { action: "call", code: "denied", extension: "plugin:office", tool: "greet" };
  const ts = new Date().toISOString();
  const event = { schema: 1, ts, kind: "refused", workspace: sandbox.project, detail };
  const path = join(sandbox.plugsealHome, "audit", "events.jsonl");
  appendFileSync(path, `${JSON.stringify(event)}\n`.repeat(500));
  await app.show("Skills");
  await app.show("Activity");
  await expect(journal).toContainText("Only the latest 500 entries");
  await expect(entries.first()).toContainText("Refused to call greet of the plugin “office”");
  await audit("only the latest");
});
