import { button, expect, openTab, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { importAndEnable, openDiscover } from "../support/github.ts";
import { cliJson, install, skillText, statuses } from "../support/packages.ts";

test("a bundled pack is reviewed, imported, enabled and used", async ({ app, sandbox }) => {
  const { page, details } = app;
  const audit = await auditor(app);
  await app.show("Plugins");
  await button(page, "Discover plugins").click();
  const pack = page.getByRole("listitem").filter({ hasText: "office-productivity" });
  await expect(pack).toContainText("办公文档工具箱");

  await pack.getByRole("button", { name: "Review" }).click();
  await expect(app.preview).toContainText("Bundled with Plugseal");
  await importAndEnable(app);
  expect(await statuses(sandbox)).toEqual({ "office-productivity": "enabled" });
  await (await openTab(details, "Views")).getByRole("button").first().click();
  await expect(page.getByRole("textbox", { name: "Draft" })).toHaveValue(/\w/);

  await openDiscover(app, "Bundled");
  await expect(pack).toContainText("Installed");
  await audit("Bundled");
  await pack.getByRole("button", { name: "Open" }).click();
  await expect(button(details, "Disable")).toBeVisible();

  await test.step("focus alone leaves the view as it is, and an arrow changes it", async () => {
    const tab = (name: string) => page.getByRole("tab", { name });
    await button(page, "Add server").focus();
    await page.keyboard.press("Shift+Tab");
    await expect(tab("Installed")).toBeFocused();
    for (const name of ["Files", "Discover"]) {
      await tab(name).focus();
      await expect(tab(name)).toHaveAttribute("aria-selected", "false");
    }
    await tab("Installed").press("ArrowLeft");
    await expect(tab("Discover")).toBeFocused();
    await expect(pack).toBeVisible();
  });
});

test("built-in skills need no import, and their examples join the draft", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { page, details } = app;
  const audit = await auditor(app);
  const draft = page.getByRole("textbox", { name: "Draft" });
  const skills = page.getByRole("listbox", { name: "Built-in skills" }).getByRole("option");
  const suggested = page.getByRole("list", { name: "Suggested skills" });

  await button(page, "built-in skills").click();
  await expect(skills.first()).toHaveAttribute("aria-setsize", "14");
  await app.menu("Composer");
  await draft.fill("Write the minutes of this morning's meeting");
  await suggested.getByRole("button", { name: /^Open meeting.minutes/i }).click();
  await expect(details).toContainText("builtin:meeting-minutes");
  await audit("built-in skill and suggestions");

  await suggested.getByRole("button", { name: /^Use meeting.minutes/i }).click();
  const example = details
    .getByRole("region", { name: "Example prompts" })
    .getByRole("listitem")
    .first();
  await example.getByRole("button").click();
  await expect(draft).toHaveValue(
    [
      "Write the minutes of this morning's meeting",
      'Use the "builtin:meeting-minutes" skill.',
      await example.getByRole("paragraph").innerText(),
    ].join("\n\n"),
  );
  expect(await statuses(sandbox)).toEqual({});
});

test("only enabled skills are suggested, and noise suggests none", async ({ app, sandbox }) => {
  const draft = app.page.getByRole("textbox", { name: "Draft" });
  const suggested = app.page.getByRole("list", { name: "Suggested skills" }).getByRole("listitem");
  const skill = (name: string) =>
    sandbox.write(name, { "SKILL.md": skillText(name, "翻译法律合同。") });
  await install(sandbox, skill("fanyi"));
  await cliJson(sandbox, "import", skill("dormant"));
  await app.row("dormant").waitFor();

  await app.menu("Composer");
  await draft.fill("请帮我翻译这份合同");
  await expect(suggested).toHaveText(["fanyi"]);
  await draft.fill("hello, can you do this for me please");
  await expect(suggested).toHaveCount(0);
});
