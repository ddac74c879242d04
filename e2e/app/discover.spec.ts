import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { button, expect, openTab } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { askGitHub, candidates, openDiscover, test } from "../support/github.ts";
import { createMarketplace } from "../support/marketplace.ts";
import { installedAt, skillText, statuses } from "../support/packages.ts";

const NOTES = { "notes/SKILL.md": skillText("notes"), "notes/guide.md": "Keep it short.\n" };

test("a marketplace leads to a plugin in another repository", async ({ app, github, sandbox }) => {
  const { page, preview } = app;
  const audit = await auditor(app);
  const entry = (name: string) => candidates(app).filter({ hasText: new RegExp(`^${name}`) });
  createMarketplace(github);

  await askGitHub(app, "https://github.com/acme/market");
  await expect(candidates(app)).toHaveText([/^outline/]);
  await expect(page.getByRole("radio", { name: "Plugins 3" })).toBeVisible();
  await app.show("Plugins");
  await openDiscover(app, "Remote sources");
  await expect(candidates(app)).toHaveCount(3);
  await expect(entry("deploy")).toContainText("Another repository");
  await expect(entry("escape")).toContainText("Cannot be imported");
  await expect(page.getByText("not a compatibility approval")).toBeVisible();
  await audit("scan");

  await entry("deploy").click();
  await expect(preview).toContainText(
    /other\/deploy at \w+, listed as deploy by the marketplace acme/,
  );
  await expect(preview.getByRole("note")).toContainText("archived");
  await expect(preview.getByRole("region", { name: "Not run or delivered" })).toContainText(
    ".lsp.json",
  );
  await expect(preview.getByRole("region", { name: "Credentials" })).toContainText("TRACKER_TOKEN");
  await expect(preview.getByRole("region", { name: "Package" })).toContainText(
    /Not read.*plugin\.json/,
  );
  const contributions = await openTab(preview, "Contributions");
  for (const text of [
    "tracker.example.invalid/mcp",
    "Authorization: Bearer",
    "LOG_LEVEL=debug",
    "echo hi",
  ]) {
    await expect(contributions).toContainText(text);
  }
  await audit("servers and hooks");
  await button(preview, "Import").click();
  await expect(app.row("deploy")).toContainText("Disabled");
  const origin = join(installedAt(sandbox, "plugin", "deploy"), ".codeagent-source.json");
  expect(readFileSync(origin, "utf8")).toContain("other/deploy");

  await openDiscover(app, "Remote sources");
  await expect(entry("deploy")).toContainText("Installed");
  await expect(entry("writer")).not.toContainText("Installed");
});

test("a tampered file is refused, and nothing is written", async ({ app, github, sandbox }) => {
  github.create("acme/skills", NOTES);
  github.modes.tamper = { containing: "Keep it short", on: "both" };
  await askGitHub(app, "acme/skills");
  await candidates(app).click();
  await expect(app.refusal.getByRole("alert")).toContainText("guide.md");
  expect(readdirSync(sandbox.project)).toEqual([".git"]);
  expect(existsSync(join(sandbox.plugsealHome, "store"))).toBe(false);

  github.modes.tamper = undefined;
  await button(app.refusal, "Try again").click();
  await expect(app.preview).toContainText("2 files");
});

test("a spent quota says when it ends, and a token is the user's choice", { tag: "@slow" }, async ({
  app,
  github,
}) => {
  const { page } = app;
  const audit = await auditor(app);
  const dialog = page.getByRole("dialog", { name: "GitHub token" });
  const token = "ghp_0123456789";
  github.create("acme/skills", NOTES);
  Object.assign(github.modes, { quota: 0, token });

  await askGitHub(app, "acme/skills");
  await expect(page.getByRole("alert")).toContainText(/limit|quota/i);
  await expect(page.getByRole("alert")).toContainText(/\d:\d\d/);
  expect(github.requests.map(({ headers }) => headers.authorization)).not.toContain(
    `Bearer ${token}`,
  );

  await button(page.getByRole("alert"), "Enter a token").click();
  await button(dialog, "Cancel").click();
  await button(page, "Token: not set").click();
  await expect(dialog.getByLabel("Token")).toBeFocused();
  await page.keyboard.type(token);
  await audit("token");
  await page.keyboard.press("Enter");
  await expect(button(page, "Token: set")).toBeVisible();
  await audit("spent quota");
  github.modes.quota = 60;
  await button(page, "Try again").click();
  await expect(candidates(app)).toHaveCount(1);
  expect(github.requests.findLast(({ host }) => host === "api")?.headers.authorization).toBe(
    `Bearer ${token}`,
  );

  await button(page, "Token: set").click();
  await expect(dialog.getByLabel("Token")).toHaveValue("");
  await button(dialog, "Forget token").click();
  await expect(button(page, "Token: not set")).toBeVisible();
});

test("a scan of a branch and a download can be cancelled", { tag: "@slow" }, async ({
  app,
  github,
}) => {
  const { page } = app;
  const audit = await auditor(app);
  const progress = page.getByRole("region", { name: "Progress" });
  const repository = github.create("acme/skills", { "README.md": "" });
  const commit = repository.commit(NOTES, "release/2");

  github.modes.intercept = () => "hang";
  await askGitHub(app, "acme/skills");
  await expect(progress).toContainText("Scanning acme/skills");
  await button(progress, "Cancel").click();
  await expect(progress).toBeHidden();
  await expect(page.getByRole("alert")).toHaveCount(0);

  github.modes.intercept = ({ path }) => (path.endsWith("guide.md") ? "hang" : undefined);
  await page.getByRole("textbox", { name: "Branch, tag, commit or version" }).fill("release/2");
  await button(page, "Scan").click();
  await expect(page.getByRole("region", { name: "Scan" })).toContainText(`release/2 at ${commit}`);
  await candidates(app).click();
  await expect(progress).toContainText(/Downloading.* of \d files?/);
  await audit("downloading");
  await button(progress, "Cancel").click();
  await expect(progress).toBeHidden();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  github.modes.intercept = undefined;
  await candidates(app).click();
  await expect(app.preview).toContainText(commit);
});

test("a zip of several skills opens them all, in front of its list", async ({ app, sandbox }) => {
  const zip = new ZipFile();
  for (const name of ["alpha", "beta"]) {
    zip.addBuffer(Buffer.from(skillText(name)), `skills/${name}/SKILL.md`);
  }
  zip.end();
  const path = join(sandbox.root, "skills.zip");
  writeFileSync(path, await buffer(zip.outputStream));

  await app.choose("file", path);
  await expect(button(app.preview, "Import 2")).toBeEnabled();
  await button(app.preview, "Cancel").click();
  await expect(candidates(app)).toHaveText([/^alpha/, /^beta/]);
  await candidates(app).last().click();
  await expect(app.preview).toContainText("skills.zip");
  await button(app.preview, "Import").click();
  await expect(app.row("beta")).toBeVisible();
  expect(await statuses(sandbox)).toEqual({ beta: "disabled" });
});

test("1,000 candidates take few rows, and can be filtered and walked", { tag: "@slow" }, async ({
  app,
  github,
}) => {
  const { page } = app;
  const names = Array.from(
    { length: 1000 },
    (_, index) => `skill-${String(index).padStart(3, "0")}`,
  );
  github.create(
    "acme/many",
    Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)])),
  );

  await askGitHub(app, "acme/many");
  await expect(candidates(app).first()).toHaveAttribute("aria-setsize", "1000");
  expect(await candidates(app).count()).toBeLessThan(40);
  await candidates(app).first().hover();
  await page.mouse.wheel(0, 100_000);
  await expect(candidates(app).filter({ hasText: "skill-999" })).toBeInViewport();
  expect(await candidates(app).count()).toBeLessThan(40);

  await app.menu("Find");
  await expect(page.getByRole("searchbox", { name: "Filter what was found" })).toBeFocused();
  await page.keyboard.type("SKILL-42");
  await expect(candidates(app)).toHaveCount(10);
  for (const key of ["ArrowDown", "End", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect(app.preview.getByRole("heading", { name: "skill-429", level: 2 })).toBeVisible();
});
