import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";

test("filters the journal, and says when it shows only the latest", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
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

test("clears only old trash, and only after a yes", async ({ launch, sandbox }) => {
  for (const name of ["stale", "fresh"]) {
    sandbox.write(installedAt(sandbox, "skill", name), { "SKILL.md": skillText(name) });
  }
  await cliJson(sandbox, "remove", "stale", "-y");
  const folder = join(sandbox.plugsealHome, "trash");
  const note = join(folder, readdirSync(folder)[0]!, "entry.json");
  const trashedAt = "2020-01-01T00:00:00.000Z";
  writeFileSync(note, JSON.stringify({ ...JSON.parse(readFileSync(note, "utf8")), trashedAt }));
  await cliJson(sandbox, "remove", "fresh", "-y");

  const app = await launch("--workspace", sandbox.project);
  const trash = app.page.getByRole("region", { name: "Trash" });
  const clear = button(trash, "Clear old items…");
  await app.show("Activity");
  await clear.click();
  const { message, detail } = await app.dialogs.press("Cancel");
  expect(message).toBe("Delete 1 trash entry?");
  expect(detail).toContain(`stale, from ${sandbox.project}`);
  expect(readdirSync(folder)).toHaveLength(2);

  await clear.click();
  await app.dialogs.press("Delete");
  await expect(trash.getByRole("listitem")).toHaveText([/^fresh/]);
  expect(readdirSync(folder)).toHaveLength(1);

  await clear.click();
  await expect(app.notifications).toContainText("Nothing to clear");
});
