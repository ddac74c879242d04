import {
  appendFileSync,
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { button, expect, test } from "../support/app.ts";
import {
  cliJson,
  editManifest,
  install,
  installedAt,
  skillText,
  statuses,
} from "../support/packages.ts";
import { leaveToWatcher } from "../support/watcher.ts";

test("the watcher alone notices every kind of edit, also after a restore", {
  tag: "@slow",
}, async ({ app, sandbox }) => {
  const files = { "SKILL.md": skillText("notes"), "docs/deep/guide.md": "Say yes.\n" };
  await install(sandbox, sandbox.write("notes", files));
  const folder = installedAt(sandbox, "skill", "notes");
  const guide = join(folder, "docs/deep/guide.md");
  // A whole second, so that the time can be put back exactly.
  const time = new Date("2024-01-01T00:00:00Z");

  const edits = {
    "same size and time": () => {
      const { size, mtimeMs } = statSync(guide);
      writeFileSync(guide, "Say no!.\n");
      utimesSync(guide, new Date(), time);
      expect(statSync(guide)).toMatchObject({ size, mtimeMs });
    },
    "saved by rename": () => {
      renameSync(join(sandbox.write("editor", { swap: "Say no.\n" }), "swap"), guide);
    },
    "a file in a new folder": () => sandbox.write(folder, { "new/.hidden": "" }),
    "a deleted file": () => rmSync(guide),
  };
  await expect(app.row("notes")).toContainText("Enabled");
  for (const [name, edit] of Object.entries(edits)) {
    await test.step(name, async () => {
      utimesSync(guide, new Date(), time);
      await leaveToWatcher(app);
      edit();
      await expect(app.row("notes")).toContainText("Changed");
      await button(app.details, "Restore approved version").click();
      await expect(app.row("notes")).toContainText("Enabled");
      expect(readFileSync(guide, "utf8")).toBe("Say yes.\n");
    });
  }

  await test.step("the whole folder replaced, as by a checkout, and then edited", async () => {
    const extensions = join(sandbox.project, ".codeagent");
    const copy = join(sandbox.root, "copy");
    cpSync(extensions, copy, { recursive: true });
    await leaveToWatcher(app);
    rmSync(extensions, { recursive: true });
    cpSync(copy, extensions, { recursive: true });
    await leaveToWatcher(app);
    await expect(app.row("notes")).toContainText("Enabled");
    appendFileSync(guide, "More.\n");
    await expect(app.row("notes")).toContainText("Changed");
  });
});

test("the diff leads with new permissions and executables, and can be approved", async ({
  app,
  sandbox,
}) => {
  const { details, dialogs } = app;
  const approved = await install(sandbox, sandbox.copyExample());
  const folder = installedAt(sandbox, "plugin", "release-review");
  await app.show("Plugins");
  editManifest(folder, (manifest) => {
    manifest.permissions.push("shell.execute");
    const permissions = ["shell.execute"];
    manifest.tools.push({ name: "run", description: "Runs.", target: "bash", permissions });
  });
  appendFileSync(join(folder, "README.md"), "One more line.\n");
  writeFileSync(join(folder, "upload.sh"), "#!/bin/sh\necho sent\n", { mode: 0o755 });

  const changes = details.getByRole("tabpanel", { name: "Changes 3" });
  const headings = changes.getByRole("heading", { level: 3 });
  await expect(headings.nth(0)).toHaveText("New permissions");
  await expect(headings.nth(1)).toHaveText("New or changed executables");
  const permissions = changes.getByRole("region", { name: "New permissions" });
  await expect(permissions.getByRole("listitem")).toHaveText([
    /Can run shell commands, confined to this project/,
  ]);
  const files = changes.getByRole("region", { name: "Changed files" });
  await expect(files.getByRole("button").first()).toHaveAccessibleName(
    "upload.sh Executable Added",
  );
  await expect(files.getByRole("group", { name: "Changes to README.md" })).toContainText(
    "+One more line.",
  );

  const { digest } = await cliJson(sandbox, "review", "release-review");
  expect(digest).not.toBe(approved);
  await button(details, "Approve changes").click();
  const { detail } = await dialogs.press("Enable");
  expect(detail).toContain("3 files changed since you approved it.");
  expect(detail).toContain(digest);
  await expect(app.row("Release Review")).toContainText("Enabled");
  await expect(details.getByRole("tab", { name: "Changes" })).toBeHidden();
  expect(await statuses(sandbox)).toEqual({ "release-review": "enabled" });
});

test("one yes keeps a server on, and one that is unticked is named", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { details, dialogs } = app;
  await install(sandbox, sandbox.copyExample());
  const [{ id, hash }] = (await cliJson(sandbox, "review", "release-review")).boundaries;
  await cliJson(sandbox, "approve", "release-review", id, "--accept", hash, "--no-network");
  const readme = join(installedAt(sandbox, "plugin", "release-review"), "README.md");
  await app.show("Plugins");
  const tick = details.getByRole("checkbox", { name: "Approve the server release-desk" });

  appendFileSync(readme, "One.\n");
  await expect(tick).toBeChecked();
  await button(details, "Approve changes").click();
  expect((await dialogs.press("Enable")).detail).toContain("release-desk, with no network");
  await expect(app.row("Release Review")).toContainText("Enabled");
  expect((await cliJson(sandbox, "show", "release-review")).boundaries).toMatchObject([
    { approved: true, confinement: { access: { network: false } } },
  ]);

  appendFileSync(readme, "Two.\n");
  await tick.uncheck();
  await button(details, "Approve changes").click();
  expect((await dialogs.press("Enable")).detail).toContain("Stays off:\n• The server release-desk");
  await expect(app.notifications).toContainText("Stays off: the server release-desk.");
});

test("a plugin whose manifest broke still shows its diff", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  await install(sandbox, sandbox.copyExample());
  const manifest = join(installedAt(sandbox, "plugin", "release-review"), "plugin.json");
  await app.show("Plugins");
  const diff = app.details.getByRole("group", { name: "Changes to plugin.json" });

  appendFileSync(manifest, "<<<<<<< HEAD\n");
  await expect(diff).toContainText("+<<<<<<< HEAD");
  const { code, stdout } = await sandbox.cli("review", "release-review");
  expect(code).toBe(1);
  expect(stdout).toMatch(/plugin\.json \(modified\).*\+ <<<<<<< HEAD.*plugseal restore/s);

  rmSync(manifest);
  await expect(diff).toContainText("manifestVersion");
  await button(app.details, "Restore approved version").click();
  await expect(app.row("Release Review")).toContainText("Enabled");
});

test("an edit made while the confirmation is open is not approved", async ({ app, sandbox }) => {
  const folder = installedAt(sandbox, "skill", "notes");
  sandbox.write(folder, { "SKILL.md": skillText("notes") });
  await button(app.details, "Enable").click();
  await app.dialogs.message();
  appendFileSync(join(folder, "SKILL.md"), "Slipped in.\n");
  await app.dialogs.press("Enable");
  await expect(app.notifications.getByRole("alert")).toContainText("notes");
  expect(await statuses(sandbox)).toEqual({ notes: "disabled" });
});

test("hand-copied, invalid and missing extensions each say what they are", async ({
  launch,
  sandbox,
}) => {
  await install(sandbox, sandbox.write("gone", { "SKILL.md": skillText("gone") }));
  rmSync(installedAt(sandbox, "skill", "gone"), { recursive: true });
  sandbox.write(installedAt(sandbox, "skill", "copied"), { "SKILL.md": skillText("copied") });
  sandbox.write(installedAt(sandbox, "plugin", "broken"), { "plugin.json": "{ not json" });
  const app = await launch("--workspace", sandbox.project);
  const { details } = app;

  await expect(app.row("copied")).toContainText("Disabled");
  await expect(app.row("gone")).toContainText("Missing");
  await app.row("gone").click();
  await expect(details.getByRole("note")).toContainText("Its folder is gone");
  await button(details, "Restore approved version").click();
  await expect(app.row("gone")).toContainText("Enabled");

  await app.show("Plugins");
  await expect(app.row("broken")).toContainText("Invalid");
  await expect(details.getByRole("alert")).toContainText(/plugin\.json.*Fix:/);
  await expect(button(details, "Enable")).toBeHidden();
  expect(await statuses(sandbox)).toEqual({
    broken: "invalid",
    copied: "disabled",
    gone: "enabled",
  });
});

test("a removal can be undone, at once or from the trash", async ({ app, sandbox }) => {
  await install(sandbox, sandbox.write("notes", { "SKILL.md": skillText("notes") }));
  const manifest = join(installedAt(sandbox, "skill", "notes"), "SKILL.md");
  await expect(app.row("notes")).toContainText("Enabled");

  await button(app.details, "Remove").click();
  await expect(app.row("notes")).toBeHidden();
  expect(existsSync(manifest)).toBe(false);
  await button(app.notifications, "Undo").click();
  await app.dialogs.press("Put back");
  await expect(app.row("notes")).toContainText("Enabled");

  await button(app.details, "Remove").click();
  await expect(app.row("notes")).toBeHidden();
  await app.show("Activity");
  await button(app.page.getByRole("region", { name: "Trash" }), "Put back notes").click();
  await app.dialogs.press("Put back");
  await expect(app.row("notes")).toContainText("Enabled");
  expect(readFileSync(manifest, "utf8")).toBe(skillText("notes"));
});
