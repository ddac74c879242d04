import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { type App, button, expect, openTab, test } from "../support/app.ts";
import { cliJson, installedAt, skillText, statuses } from "../support/packages.ts";
import { EXAMPLE } from "../support/sandbox.ts";
import { leaveToWatcher } from "../support/watcher.ts";

const manifest = JSON.parse(readFileSync(join(EXAMPLE, "plugin.json"), "utf8"));
const BOUNDARY = "mcp:release-desk";

function clipboardText({ electron }: App) {
  return electron.evaluate(({ clipboard }) => clipboard.readText());
}

test("a newcomer opens a project, then imports, enables and uses a plugin", async ({
  launch,
  sandbox,
}) => {
  const source = sandbox.copyExample();
  const { digest } = await cliJson(sandbox, "review", source);
  const app = await launch();
  const { page, dialogs, preview, details } = app;
  const row = app.row("Release Review");

  await test.step("the first run leads to a project", async () => {
    await expect(button(page, "Workspace: Personal")).toBeVisible();
    await expect(page.getByRole("heading", { name: "Nothing reaches your agent" })).toBeVisible();
    await button(page, "Open a project").click();
    const { properties } = await dialogs.pick(sandbox.project);
    expect(properties).toContain("openDirectory");
    await expect(button(page, "Workspace: project")).toBeVisible();
  });

  await test.step("the review says what the plugin can do, worst first", async () => {
    await app.choose("folder", source);
    await expect(preview.getByRole("heading", { name: "Release Review" })).toBeVisible();
    await expect(preview.getByRole("heading", { level: 3 })).toContainText([
      "What runs by itself",
      "What your agent reads",
      "What looks odd",
      "Who it is from",
    ]);
    const runs = preview.getByRole("region", { name: "What runs by itself" });
    await expect(runs.getByRole("listitem")).toContainText([
      "Can start programs on your computer",
      "Can read the files in this workspace",
    ]);
    await expect(runs).toContainText("node server.mjs");
    await expect(runs).toContainText("RELEASE_STAMP_KEY");
    const reads = preview.getByRole("region", { name: "What your agent reads" });
    await expect(reads).toContainText(/About \d+ tokens in every prompt/);
    await button(reads, manifest.agents[0].name).click();
    await expect(reads).toContainText(manifest.agents[0].instructions.split("\n")[0]);
    await button(runs, "server.mjs").click();
    const script = preview.getByRole("group", { name: "Contents of server.mjs" });
    await expect(script.locator("[data-colour=keyword]").first()).toHaveText("import");

    const contributions = await openTab(preview, "Contributions");
    for (const kind of ["tools", "skills", "commands", "agents", "mcp"]) {
      await expect(contributions).toContainText(manifest[kind][0].name);
    }
    await expect(contributions).toContainText(manifest.instructions);

    const files = await openTab(preview, "Files");
    await expect(files.getByRole("treeitem")).toHaveText([
      /^Loaded/,
      "plugin.json",
      /^Run/,
      "server.mjs",
      /^The rest/,
    ]);
    const contents = (path: string) => files.getByRole("group", { name: `Contents of ${path}` });
    await files.getByRole("treeitem", { name: "plugin.json" }).click();
    await expect(contents("plugin.json")).toContainText('"id": "release-review"');

    await expect(await openTab(preview, "Integrity")).toContainText(digest);
    expect(await statuses(sandbox)).toEqual({});
  });

  await test.step("it arrives disabled, with its view inactive", async () => {
    await button(preview, "Import").click();
    await expect(row).toContainText("Disabled");
    await expect(button(await openTab(details, "Views"), "Review the release")).toBeDisabled();
  });

  await test.step("Cancel is the confirmation's default, and approves nothing", async () => {
    await openTab(details, "Overview");
    await details.getByRole("checkbox", { name: "Approve the server release-desk" }).check();
    await button(details, "Enable").click();
    const asked = await dialogs.press("Cancel");
    expect(asked).toMatchObject({ buttons: ["Cancel", "Enable"], defaultId: 0, cancelId: 0 });
    await expect(button(details, "Enable")).toBeEnabled();
    await expect(row).toContainText("Disabled");
    expect(await statuses(sandbox)).toEqual({ "release-review": "disabled" });
  });

  await test.step("a yes approves the digest and the ticked boundary", async () => {
    await button(details, "Enable").click();
    const { message, detail } = await dialogs.press("Enable");
    expect(message).toBe("Enable “Release Review” in project?");
    expect(detail).toContain("Can start programs on your computer");
    expect(detail).toContain("the server release-desk:\n• node server.mjs");
    expect(detail).toContain(digest);
    await expect(row).toContainText("Enabled");
    await expect(button(details, "Revoke the server release-desk")).toBeVisible();
    const { boundaries } = await cliJson(sandbox, "review", "release-review");
    expect(boundaries).toMatchObject([{ id: BOUNDARY, approved: true }]);
  });

  await test.step("the view shows its five elements, and drafts into the Composer", async () => {
    const view = (await openTab(details, "Views")).getByRole("region", { name: "Release review" });
    await expect(view.getByRole("paragraph")).toContainText(["Run a review before you tag."]);
    await expect(view.getByText("Changes no files")).toBeVisible();
    await expect(view.getByRole("term")).toHaveText(["Checks", "Result"]);
    await expect(view.getByRole("definition").first()).toHaveText(/^Version, changelog/);

    const composer = page.getByRole("region", { name: "Composer" });
    const draft = composer.getByRole("textbox", { name: "Draft" });
    await button(view, "Review the release").click();
    await expect(draft).toHaveValue(manifest.commands[0].prompt);
    await draft.fill("My own words.");
    await button(view, "Audit for breaking changes").click();
    await expect(draft).toHaveValue(/^My own words\.\n\nAct as the "release-auditor" agent/);
    await button(composer, "Copy").click();
    await expect.poll(() => clipboardText(app)).toBe(await draft.inputValue());
    expect(await clipboardText(app)).toContain(manifest.agents[0].instructions);
  });

  await test.step("an edit takes it out of service", async () => {
    await leaveToWatcher(app);
    sandbox.write(installedAt(sandbox, "plugin", "release-review"), { "README.md": "Edited.\n" });
    await expect(row).toContainText("Changed");
    await expect(details.getByRole("tab", { name: "Changes", selected: true })).toBeVisible();
    await expect(button(await openTab(details, "Views"), "Review the release")).toBeDisabled();
  });

  await test.step("Activity has the whole story", async () => {
    await app.show("Activity");
    const journal = page.getByRole("region", { name: "Journal" });
    await expect(journal.getByRole("listitem")).toContainText([
      "Approved the server release-desk",
      "Approved and enabled",
      "Chose not to enable",
      "Imported",
    ]);
  });
});

test("a boundary stays off until it is ticked, and can be revoked", async ({ app, sandbox }) => {
  const { page, details, dialogs } = app;
  const isApproved = async () =>
    (await cliJson(sandbox, "review", "release-review")).boundaries[0].approved;
  await button(page, "Try the reference plugin").click();
  await button(app.preview, "Import").click();
  await button(details, "Enable").click();
  expect((await dialogs.press("Enable")).detail).toContain("Stays off:\n• The server release-desk");
  await expect(app.notifications).toContainText("Stays off: the server release-desk.");
  await expect(app.row("Release Review")).toContainText("Enabled");
  expect(await isApproved()).toBe(false);

  await details.getByRole("checkbox", { name: "Approve the server release-desk" }).check();
  await button(details, "Approve 1 server").click();
  const asked = await dialogs.press("Approve");
  expect(asked.message).toBe("Approve 1 part of “Release Review” in project?");
  expect(asked.detail).toContain("the server release-desk");
  await expect(app.notifications).toContainText("Approved the server release-desk.");
  await expect(button(details, "Revoke the server release-desk")).toBeVisible();
  expect(await isApproved()).toBe(true);

  await button(details, "Revoke the server release-desk").click();
  await expect(details.getByText("Not approved")).toBeVisible();
  expect(await isApproved()).toBe(false);

  await button(details, "Disable").click();
  await expect(app.row("Release Review")).toContainText("Disabled");
  expect(await statuses(sandbox)).toEqual({ "release-review": "disabled" });
});

test("the confirmation shows every command of a ticked boundary", async ({ app, sandbox }) => {
  const body = "Today is !`date`.\n\nClean up with !`rm -r build`.";
  const files = { "SKILL.md": skillText("daily", "Plans the day.", body) };
  sandbox.write(installedAt(sandbox, "skill", "daily"), files);
  await expect(app.details.getByRole("region", { name: "What runs by itself" })).toContainText(
    "rm -r",
  );
  await app.details.getByRole("checkbox", { name: "Approve the commands and settings" }).check();
  await button(app.details, "Enable").click();
  const { detail } = await app.dialogs.press("Cancel");
  expect(detail).toMatch(/in its prompts:\n.*date\n.*rm -r build/);
});

test("the main job needs only the keyboard", { tag: "@slow" }, async ({ app, sandbox }) => {
  const { page, preview, details, dialogs } = app;

  async function tabTo(target: Locator, key = "Tab") {
    await target.waitFor();
    const hasFocus = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 40 && !(await hasFocus()); presses += 1) {
      await page.keyboard.press(key);
    }
    await expect(target).toBeFocused();
  }

  async function activate(target: Locator, key = "Enter") {
    await tabTo(target);
    await page.keyboard.press(key);
  }

  await activate(button(page, "Import folder"));
  await dialogs.pick(sandbox.copyExample());
  await preview.waitFor();
  await page.keyboard.press("Escape");
  await expect(preview).toBeHidden();
  await expect(button(page, "Import folder")).toBeFocused();

  await page.keyboard.press("Enter");
  await dialogs.pick(sandbox.copyExample());
  await activate(button(preview, "Import"));
  await activate(
    details.getByRole("checkbox", { name: "Approve the server release-desk" }),
    "Space",
  );
  await activate(button(details, "Enable"));
  expect((await dialogs.press("Enable")).detail).toContain("the server release-desk");
  await expect(app.row("Release Review")).toContainText("Enabled");

  // Enable has left the page, and the focus has not gone with it.
  await expect(details).toBeFocused();
  await tabTo(details.getByRole("tab", { name: "Overview" }));
  for (const name of ["Contributions", "Servers", "Views"]) {
    await page.keyboard.press("ArrowRight");
    await expect(details.getByRole("tab", { name, selected: true })).toBeFocused();
  }
  await activate(button(details, "Draft release notes"));
  await activate(button(page.getByRole("region", { name: "Composer" }), "Copy"));
  await expect.poll(() => clipboardText(app)).toBe(manifest.commands[1].prompt);

  sandbox.write(installedAt(sandbox, "plugin", "release-review"), { "README.md": "Edited.\n" });
  await tabTo(button(details, "Approve changes"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await dialogs.press("Enable");
  await expect(app.row("Release Review")).toContainText("Enabled");
});
