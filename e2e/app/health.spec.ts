import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { button, expect, openTab, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, install, installedAt, skillText } from "../support/packages.ts";

test("verify names a change, and doctor repairs @slow", async ({ launch, sandbox }) => {
  await install(sandbox, sandbox.write("tidy", { "SKILL.md": skillText("tidy") }));
  await cliJson(sandbox, "link", "claude");
  const app = await launch("--workspace", sandbox.project);
  const audit = await auditor(app);
  const verdict = app.page.getByRole("dialog", { name: "Verify" });
  const diagnosis = app.page.getByRole("dialog", { name: "Doctor" });

  await app.show("Activity");
  await button(app.page, "Verify").click();
  await expect(verdict).toContainText("Verified 1 enabled extension, byte for byte.");
  await button(verdict, "Done").click();

  const launcher = join(sandbox.plugsealHome, "bin");
  rmSync(launcher, { recursive: true });
  await button(app.page, "Run doctor").click();
  await expect(diagnosis).toContainText("is missing, so agents cannot start Plugseal.");
  expect(existsSync(launcher)).toBe(false);
  await audit("doctor");
  await button(diagnosis, "Repair").first().click();
  await expect(diagnosis).toContainText(/Repaired.*No check failed.*Agents start Plugseal/);
  await button(diagnosis, "Done").click();

  sandbox.write(installedAt(sandbox, "skill", "tidy"), { "SKILL.md": skillText("tidy", "New.") });
  await app.menu("Verify");
  await expect(verdict).toContainText("Its files differ from what was approved.");
  await audit("verify");
  await button(verdict, "Open tidy").click();
  await expect(button(app.details, "Approve changes")).toBeVisible();
});

test("a key is made when signing needs one, and is kept @slow", async ({ app, sandbox }) => {
  const { page, details, dialogs } = app;
  const key = join(sandbox.plugsealHome, "signing-key.pem");
  sandbox.write(installedAt(sandbox, "skill", "tidy"), { "SKILL.md": skillText("tidy") });
  const sign = button(await openTab(details, "Integrity"), "Sign a review");
  await sign.click();
  await dialogs.press("Cancel");
  await expect(sign).toBeEnabled();
  expect(existsSync(key)).toBe(false);
  await sign.click();
  await dialogs.press("Make key");
  const { detail } = await dialogs.press("Sign");
  await expect(app.notifications).toContainText("Signed a review of tidy");

  const folder = sandbox.copyExample();
  const manifest = () => readFileSync(join(folder, "plugin.json"), "utf8");
  const before = manifest();
  await app.menu("Sign a Plugin…");
  await page.getByLabel("Publisher", { exact: true }).fill("Example Tools");
  await (await auditor(app))("signing");
  const choose = button(page, "Choose the plugin");
  await choose.click();
  await dialogs.pick(folder);
  await dialogs.press("Cancel");
  await expect(choose).toBeEnabled();
  expect(manifest()).toBe(before);
  await choose.click();
  await dialogs.pick(folder);
  await dialogs.press("Sign");
  await expect(page.getByRole("dialog", { name: "Signed" })).toContainText("release-review");
  const { signature, publisher } = await cliJson(sandbox, "review", folder);
  expect([signature.status, publisher]).toEqual(["valid", "Example Tools"]);
  expect(detail).toContain(signature.fingerprint);
});
