import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { EVENT_CHANNEL } from "../../electron/app/channels.ts";
import { type App, button, expect, test } from "../support/app.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { leaveToWatcher } from "../support/watcher.ts";

async function openSwitcher({ page }: App) {
  await page.getByRole("button", { name: "Workspace:" }).click();
  return page.getByRole("menu");
}

function isDark({ page }: App) {
  return page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
}

test("workspaces keep their own extensions, and are remembered", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  sandbox.write(installedAt(sandbox, "skill", "ours"), { "SKILL.md": skillText("ours") });
  sandbox.write(join(sandbox.home, ".codeagent/skills/mine"), { "SKILL.md": skillText("mine") });
  const deleted = sandbox.write("deleted", {});
  const forgotten = sandbox.write("forgotten", {});

  const before = await launch("--workspace", deleted);
  for (const [name, folder] of Object.entries({ forgotten, project: sandbox.project })) {
    await (await openSwitcher(before)).getByRole("menuitem", { name: "Open project…" }).click();
    await before.dialogs.pick(folder);
    await expect(button(before.page, `Workspace: ${name}`)).toBeVisible();
  }
  await before.menu("Dark");
  await (await openSwitcher(before)).getByRole("menuitem", { name: "Forget forgotten" }).click();
  await expect((await openSwitcher(before)).getByText("forgotten")).toHaveCount(0);
  await before.quit();
  rmSync(deleted, { recursive: true });

  const app = await launch();
  await expect(button(app.page, "Workspace: project")).toBeVisible();
  await expect(app.page.getByRole("option")).toHaveText([/^ours/]);
  await expect.poll(() => isDark(app)).toBe(true);
  const items = (await openSwitcher(app)).getByRole("menuitem");
  await expect(items).toHaveText([/^Personal/, /^project/, /^Open project/]);
  await items.first().click();
  await expect(button(app.page, "Workspace: Personal")).toBeVisible();
  await expect(app.page.getByRole("option")).toHaveText([/^mine/]);
});

test("what the CLI does shows in the open window", async ({ app, sandbox }) => {
  const row = app.row("notes");
  const source = sandbox.write("notes", { "SKILL.md": skillText("notes") });
  await leaveToWatcher(app);
  const [{ digest }] = (await cliJson(sandbox, "import", source)).imported;
  await expect(row).toContainText("Disabled");

  // These two change nothing but the ledger.
  await leaveToWatcher(app);
  await cliJson(sandbox, "enable", "notes", "--accept", digest);
  await expect(row).toContainText("Enabled");
  await leaveToWatcher(app);
  await cliJson(sandbox, "disable", "notes");
  await expect(row).toContainText("Disabled");

  await cliJson(sandbox, "remove", "notes", "-y");
  await expect(row).toBeHidden();
});

test("a second launch hands its workspace to the first window", async ({ app, sandbox }) => {
  sandbox.write("second project", {});
  const electron = createRequire(import.meta.url)("electron");
  const args = [REPOSITORY, "--no-sandbox", "--workspace", "second project"];
  const options = { cwd: sandbox.root, env: sandbox.env, timeout: 20_000 };
  const [code] = await once(spawn(electron, args, { ...options, stdio: "ignore" }), "exit");
  expect(code).toBe(0);
  await expect(button(app.page, "Workspace: second project")).toBeVisible();

  await cliJson(sandbox, "open");
  await expect(button(app.page, "Workspace: project")).toBeVisible();
  expect(app.electron.windows()).toHaveLength(1);
});

test("search and filters narrow the list", async ({ launch, sandbox }) => {
  for (const name of ["alpha", "beta"]) {
    await install(sandbox, sandbox.write(name, { "SKILL.md": skillText(name, "Writes notes.") }));
  }
  sandbox.write(installedAt(sandbox, "skill", "beta"), { "extra.md": "" });
  sandbox.write(installedAt(sandbox, "skill", "gamma"), {
    "SKILL.md": skillText("gamma", "Checks spelling."),
  });
  const { page, details } = await launch("--workspace", sandbox.project);
  const rows = page.getByRole("listbox", { name: "Skills" }).getByRole("option");
  const search = page.getByRole("searchbox", { name: "Search skills" });

  await search.fill("NOTES writes");
  await expect(rows).toHaveText([/^alpha/, /^beta/]);
  await search.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(details.getByRole("heading", { name: "beta" })).toBeVisible();

  await page.getByRole("radio", { name: "Disabled" }).click();
  await expect(page.getByText("No skill matches")).toBeVisible();
  await button(page, "Clear filters").click();
  await expect(rows).toHaveCount(3);

  const filters = { Enabled: /^alpha/, Attention: /^beta/, Disabled: /^gamma/ };
  for (const [name, only] of Object.entries(filters)) {
    await page.getByRole("radio", { name }).click();
    await expect(rows).toHaveText([only]);
  }
});

test("every item of the application menu does its job", async ({ app, sandbox }) => {
  const { page, dialogs } = app;
  const source = sandbox.write("notes", { "SKILL.md": skillText("notes") });

  await app.menu("Import File…");
  expect((await dialogs.pick(join(source, "SKILL.md"))).properties).toEqual(["openFile"]);
  await button(app.preview, "Cancel").click();
  await app.menu("Import Folder…");
  expect((await dialogs.pick(source)).properties).toEqual(["openDirectory"]);
  await button(app.preview, "Import").click();
  await expect(app.row("notes")).toBeVisible();

  for (const panel of ["Plugins", "Skills", "Agents", "Activity", "Permissions"]) {
    await app.menu(panel);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(panel);
  }
  await app.menu("Find");
  await expect(page.getByRole("searchbox", { name: "Search skills" })).toBeFocused();
  await app.menu("Composer");
  await expect(page.getByRole("textbox", { name: "Draft" })).toBeFocused();
  await app.menu("Dark");
  await expect.poll(() => isDark(app)).toBe(true);
  await app.menu("Light");
  await expect.poll(() => isDark(app)).toBe(false);

  await app.menu("Open Project…");
  await dialogs.pick(join(sandbox.root, "absent"));
  expect((await dialogs.press("OK")).message).toContain("There is no folder at");
  await expect(button(page, "Workspace: project")).toBeVisible();
});

test("a damaged ledger is reported and left alone", async ({ app, sandbox }) => {
  await install(sandbox, sandbox.write("notes", { "SKILL.md": skillText("notes") }));
  const workspaces = join(sandbox.plugsealHome, "workspaces");
  const ledger = join(workspaces, readdirSync(workspaces)[0]!, "ledger.json");
  const intact = readFileSync(ledger);

  writeFileSync(ledger, "{ damaged");
  await expect(app.page.getByRole("heading", { name: "cannot be read" })).toBeVisible();
  await expect(app.page.getByRole("alert")).toContainText(ledger);
  const shown = await app.electron.evaluateHandle(({ shell }) => {
    const paths: string[] = [];
    shell.showItemInFolder = (path) => void paths.push(path);
    return paths;
  });
  await button(app.page, "Show the file").click();
  await expect.poll(() => shown.jsonValue()).toEqual([ledger]);
  await button(app.page, "Try again").click();
  await leaveToWatcher(app);
  expect(readFileSync(ledger, "utf8")).toBe("{ damaged");

  writeFileSync(ledger, intact);
  await expect(app.row("notes")).toContainText("Enabled");
});

test("a fault in drawing leaves a way on, and keeps the draft", async ({ app }) => {
  const { page, electron } = app;
  const draft = page.getByRole("textbox", { name: "Draft" });
  await app.menu("Composer");
  await draft.fill("Half a thought");
  await leaveToWatcher(app);
  app.allowErrors(/TypeError/);

  const state = { ...(await app.call("getState", {})).value, extensions: null };
  await electron.evaluate(
    ({ BrowserWindow }, [channel, event]) =>
      BrowserWindow.getAllWindows()[0]!.webContents.send(channel, event),
    [EVENT_CHANNEL, { type: "state", state }] as const,
  );
  await expect(page.getByRole("alert")).toContainText("This is a bug in Plugseal");
  await button(page, "Try again").click();
  await expect(draft).toHaveValue("Half a thought");
});
