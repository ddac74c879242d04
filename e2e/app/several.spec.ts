import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type App, button, expect } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { askGitHub, candidates, test } from "../support/github.ts";
import { cliJson, installedAt, skillText, statuses } from "../support/packages.ts";

const NAMES = Array.from({ length: 20 }, (_, index) => `skill-${10 + index}`);

function skills(names: string[], body?: string): Record<string, string> {
  return Object.fromEntries(
    names.map((name) => [`${name}/SKILL.md`, skillText(name, "Helps.", body)]),
  );
}

function chosen({ page }: App) {
  return page.getByRole("listbox", { name: "Chosen" }).getByRole("option");
}

test("twenty skills take one confirmation, and are then managed together", {
  tag: "@slow",
}, async ({ app, github, sandbox }) => {
  const { page, preview, dialogs, notifications } = app;
  const audit = await auditor(app);
  const bar = page.getByRole("region", { name: "Selection" });
  const having = async (wanted: string) =>
    Object.entries(await statuses(sandbox)).flatMap(([id, status]) =>
      status === wanted ? id : [],
    );
  const repository = github.create("acme/skills", skills(NAMES));
  sandbox.write(join(sandbox.home, ".claude"), { "settings.json": "{}" });

  await test.step("they are enabled and delivered", async () => {
    await askGitHub(app, "acme/skills");
    await page.getByRole("checkbox", { name: "Select all 20" }).check();
    await expect(candidates(app).first()).toHaveAttribute("aria-selected", "true");
    await audit("scan, all selected");
    await button(bar, "Review 20").click();
    await expect(preview.getByRole("checkbox", { name: "Deliver to Claude Code" })).toBeChecked();
    await audit("twenty reviews");
    await button(preview, "Enable 20").click();
    await dialogs.press("Cancel");
    expect(await statuses(sandbox)).toEqual({});
    await button(preview, "Enable 20").click();
    expect((await dialogs.press("Enable all")).detail).toContain("This also links Claude Code");
    await expect(notifications).toContainText("20 extensions are enabled.");
    await expect(notifications).toContainText(/Delivered to Claude Code.*skill-10.* and 16 more/);
    expect(await having("enabled")).toEqual(NAMES);
    expect(readdirSync(join(sandbox.project, ".claude/skills"))).toEqual(
      expect.arrayContaining(NAMES),
    );
  });

  await test.step("four are selected by mouse and keyboard, and disabled", async () => {
    await app.row("skill-10").click({ modifiers: ["ControlOrMeta"] });
    await app.row("skill-11").click({ modifiers: ["Shift"] });
    for (const key of [
      "Shift+ArrowDown",
      "Shift+ArrowDown",
      "Shift+ArrowUp",
      "ArrowDown",
      "ArrowDown",
      "Space",
    ]) {
      await page.keyboard.press(key);
    }
    await audit("installed, four selected");
    await button(bar, "Disable 4").click();
    await expect(notifications).toContainText("4 extensions are disabled.");
    expect(await having("disabled")).toEqual(["skill-10", "skill-11", "skill-12", "skill-14"]);
  });

  await test.step("three of them are enabled again", async () => {
    const review = page.getByRole("dialog", { name: "Review before enabling" });
    await button(bar, "Enable 4").click();
    await review.waitFor();
    await page.keyboard.press("Alt+ArrowDown");
    await expect(review.getByRole("heading", { name: "skill-11", level: 2 })).toBeVisible();
    await page.keyboard.press("Space");
    await button(review, "Enable 3").click();
    await dialogs.message();
    appendFileSync(join(installedAt(sandbox, "skill", "skill-14"), "SKILL.md"), "More.");
    await dialogs.press("Enable all");
    await button(review, "Review again").click();
    await expect(button(review, "Enable 2")).toBeEnabled();
    await chosen(app).filter({ hasText: "New since you read it" }).click();
    await button(review, "Include").click();
    await button(review, "Enable 3").click();
    await dialogs.press("Enable all");
    await expect(review).toBeHidden();
    expect(await having("disabled")).toEqual(["skill-11"]);
  });

  await test.step("two are updated", async () => {
    repository.commit({
      ...skills(NAMES),
      ...skills(["skill-12"], "Be thorough."),
      ...skills(["skill-29"], "It is !`date`."),
    });
    await button(page, "Check for updates").click();
    await page.getByRole("listbox", { name: "Skills" }).press("ControlOrMeta+a");
    await button(bar, "Update 2").click();
    await expect(chosen(app)).toHaveText([/^skill-12Runs nothing/, /^skill-29.*May do more/]);
    await button(page.getByRole("dialog", { name: "Review the updates" }), "Update 2").click();
    await dialogs.press("Update all");
    await expect(notifications).toContainText(/Updated 2 extensions. Stays off: .* in skill-29/);
    const { extensions } = await cliJson(sandbox, "list");
    expect(extensions.filter((row: any) => row.previousDigest)).toHaveLength(2);
  });

  await test.step("what a filter shows is removed", async () => {
    await button(bar, "Clear selection").click();
    await page.getByRole("searchbox", { name: "Search skills" }).fill("skill-2");
    await page.getByRole("checkbox", { name: "Select all 10" }).check();
    await button(bar, "Remove 10").click();
    await expect(notifications).toContainText("Removed 10 extensions.");
    expect(Object.keys(await statuses(sandbox))).toEqual(NAMES.slice(0, 10));
    expect(existsSync(join(sandbox.project, ".claude/skills/skill-20"))).toBe(false);
    await button(notifications, "Undo").click();
    await dialogs.press("Put all back");
    await expect(notifications).toContainText("10 extensions are back.");
  });
});

test("a folder of several opens them together, and none holds up the rest", async ({
  app,
  sandbox,
}) => {
  const { page, preview, dialogs } = app;
  const audit = await auditor(app);
  const row = (name: string) => chosen(app).filter({ hasText: new RegExp(`^${name}`) });
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "echo hello" }] }] };
  sandbox.write(installedAt(sandbox, "skill", "notes"), {
    "SKILL.md": skillText("notes", "Ours."),
  });
  await app.row("notes").waitFor();
  const folder = sandbox.write("kit", {
    ...skills(["notes", "tidy"]),
    "broken/plugin.json": '{ "manifestVersion": 1 }',
    "greeter/.claude-plugin/plugin.json": '{ "name": "greeter" }',
    "greeter/hooks/hooks.json": JSON.stringify({ hooks }),
    "greeter/skills/greet/SKILL.md": skillText("greet"),
  });

  await app.choose("folder", folder);
  await expect(row("broken")).toContainText("Cannot be read");
  await expect(row("greet(?!er)")).toContainText("comes with the plugin greeter");
  await expect(row("notes")).toContainText("Name taken");
  await expect(button(preview, "Enable 2")).toBeEnabled();
  await audit("one cannot be read");

  await row("greeter").click();
  await preview.getByRole("checkbox", { name: /^Approve/ }).check();
  await row("notes").click();
  await button(preview, "Include").click();
  await preview.getByRole("textbox", { name: "Import as" }).fill("tidy");
  await expect(button(preview, "Enable 3")).toBeDisabled();
  await preview.getByRole("textbox", { name: "Import as" }).fill("team-notes");
  await row("greeter").click();
  await expect(preview.getByRole("checkbox", { name: /^Approve/ })).toBeChecked();
  for (const box of await page.getByRole("checkbox", { name: "Deliver to" }).all()) {
    await box.uncheck();
  }

  await button(preview, "Enable 3").click();
  await dialogs.press("Enable all");
  await expect(button(app.notifications, "Link an agent to use it")).toBeVisible();
  expect(await statuses(sandbox)).toEqual({
    greeter: "enabled",
    notes: "disabled",
    "team-notes": "enabled",
    tidy: "enabled",
  });
  expect((await cliJson(sandbox, "review", "plugin:greeter")).boundaries[0].approved).toBe(true);
});
