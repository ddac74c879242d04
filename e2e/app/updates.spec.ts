import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type App, button, expect, openTab } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { askGitHub, candidates, chooseVersion, importAndEnable, test } from "../support/github.ts";
import { cliJson, install, installedAt, skillText, statuses } from "../support/packages.ts";
import type { Sandbox } from "../support/sandbox.ts";

const FIRST = skillText("notes", "Drafts notes.", "Be brief.");
const SECOND = skillText("notes", "Drafts notes.", "Be thorough.");

function installedText(sandbox: Sandbox): string {
  return readFileSync(join(installedAt(sandbox, "skill", "notes"), "SKILL.md"), "utf8");
}

function reviewOf({ page }: App, what: "update" | "rollback") {
  return page.getByRole("dialog", { name: `Review the ${what}` });
}

test("from a search to an update and back", async ({ app, github, sandbox }) => {
  const { page, details, dialogs } = app;
  const audit = await auditor(app);
  const update = reviewOf(app, "update");
  const repository = github.create(
    "acme/skills",
    { "notes/SKILL.md": FIRST },
    { description: "Writing aids." },
  );

  await askGitHub(app, "writing");
  await button(page, "Scan acme/skills").waitFor();
  await audit("search results");
  await button(page, "Scan acme/skills").click();
  await candidates(app).click();
  await importAndEnable(app);
  await button(page, "Check for updates").click();
  await expect(app.row("notes")).toContainText("Up to date");

  const next = `${SECOND}\nToday is !\`date\`.\n`;
  const commit = repository.commit({
    "notes/SKILL.md": next,
    "notes/run.sh": { executable: "#!/bin/sh\n" },
  });
  await app.menu("Check for Updates");
  await expect(app.row("notes")).toContainText("Update available");
  await expect(app.notifications).toContainText("1 update.");
  await audit("update available");
  await button(details, "Review update").click();
  const changes = update.getByRole("tabpanel", { name: "Changes" });
  await expect(changes.getByRole("heading", { level: 3 })).toContainText([
    "New high findings",
    "New parts",
    "executables",
    "New findings",
    "Changed files",
  ]);
  await expect(changes.getByRole("group", { name: "Changes to SKILL.md" })).toContainText(
    /Be brief.*Be thorough/,
  );
  await expect(update.getByRole("note")).toContainText(new RegExp(`stays in service.*${commit}`));
  await changes.getByRole("checkbox", { name: "Approve the commands and settings" }).check();
  await audit("update");

  await button(update, "Approve update").click();
  await dialogs.press("Cancel");
  expect(installedText(sandbox)).toBe(FIRST);
  expect(await statuses(sandbox)).toEqual({ notes: "enabled" });
  await button(update, "Approve update").click();
  await dialogs.press("Update");
  await expect(button(details, "Revoke the commands and settings in its prompts")).toBeVisible();
  await expect(app.row("notes")).not.toContainText("Update available");
  expect(installedText(sandbox)).toBe(next);

  await chooseVersion(app, "Roll back");
  await button(reviewOf(app, "rollback"), "Approve rollback").click();
  expect((await dialogs.press("Roll back")).message).toMatch(/^Roll back “/);
  await expect(app.notifications).toContainText("Rolled back notes.");
  expect(installedText(sandbox)).toBe(FIRST);
  expect(await statuses(sandbox)).toEqual({ notes: "enabled" });
  await app.show("Activity");
  await expect(page.getByText("Approved another version of the skill “notes”")).toHaveCount(2);
});

test("a failed check says so, and local edits stop an update", { tag: "@slow" }, async ({
  app,
  github,
  sandbox,
}) => {
  const { page, details } = app;
  const audit = await auditor(app);
  const update = reviewOf(app, "update");
  const repository = github.create("acme/skills", { "notes/SKILL.md": FIRST });
  await install(sandbox, "acme/skills/notes");
  await app.row("notes").waitFor();

  github.modes.quota = 0;
  await button(page, "Check for updates").click();
  await expect(app.row("notes")).toContainText("Could not check");
  await expect(details.getByRole("note")).toContainText(/limit|quota/i);
  await expect(page.getByText(/up to date/i)).toHaveCount(0);
  await audit("could not check");

  github.modes.quota = 60;
  repository.commit({ "notes/SKILL.md": SECOND });
  sandbox.write(installedAt(sandbox, "skill", "notes"), { "SKILL.md": `${FIRST}My own rule.\n` });
  await expect(app.row("notes")).toContainText("Changed");
  await chooseVersion(app, "Update");
  await expect(await openTab(update, "Edits")).toContainText(/My own rule.*Be thorough/);
  await expect(button(update, "Approve update")).toBeDisabled();
  await audit("local edits");
  await update.getByRole("checkbox", { name: "The edited copy goes to the trash" }).check();
  await button(update, "Approve update").click();
  await app.dialogs.press("Update");
  await expect(app.row("notes")).toContainText("Enabled");
  expect(installedText(sandbox)).toBe(SECOND);
  await app.show("Activity");
  await expect(button(page, "Put back notes")).toBeVisible();
});

test("a source is changed through the same review", { tag: "@slow" }, async ({
  app,
  github,
  sandbox,
}) => {
  const { page, dialogs } = app;
  const audit = await auditor(app);
  const update = reviewOf(app, "update");
  const asking = page.getByRole("dialog", { name: "Change source" });
  github.create("acme/skills", { "notes/SKILL.md": FIRST });
  await install(sandbox, sandbox.write("first", { "SKILL.md": FIRST }));

  await chooseVersion(app, "Change source");
  await expect(asking.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("acme/absent");
  await audit("change source");
  await page.keyboard.press("Enter");
  await button(page.getByRole("dialog", { name: "cannot be used" }), "Change source").click();
  await expect(asking.getByRole("textbox")).toHaveValue("acme/absent");
  await asking.getByRole("textbox").fill("acme/skills/notes");
  await button(asking, "Review").click();
  await expect(update).toContainText("Nothing differs");
  await button(update, "Approve source").click();
  await dialogs.press("Update");
  await expect(update).toBeHidden();
  expect((await cliJson(sandbox, "review", "skill:notes")).origin.repository).toBe("acme/skills");

  await page.clock.install();
  await chooseVersion(app, "Change source");
  await button(asking, "Choose a folder").click();
  const folder = sandbox.write("second", { "SKILL.md": SECOND });
  await dialogs.pick(folder);
  await expect(update).toContainText("Be thorough.");
  await page.clock.fastForward("01:00:00");
  await expect(update.getByRole("alert")).toContainText("expired");
  await page.clock.setSystemTime(Date.now());
  await button(update, "Review again").click();
  await dialogs.pick(folder);
  await button(update, "Approve update").click();
  await dialogs.press("Update");
  await expect(update).toBeHidden();
  expect(installedText(sandbox)).toBe(SECOND);
});
