import { rmSync } from "node:fs";
import { button, expect, openTab, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson, installedAt, skillText, statuses } from "../support/packages.ts";

test("a teammate enables what one reviewer signed and locked", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  for (const id of ["notes", "tidy", "unread"]) {
    sandbox.write(installedAt(sandbox, "skill", id), { "SKILL.md": skillText(id) });
  }
  const { fingerprint } = await cliJson(sandbox, "keygen");
  const name = fingerprint.slice(0, 12);

  await test.step("the reviewer signs three, withdraws one, and writes the lockfile", async () => {
    const app = await launch("--workspace", sandbox.project);
    for (const id of ["notes", "tidy"]) {
      await app.row(id).click();
      await app.details.getByRole("heading", { name: id, level: 2 }).waitFor();
      await button(await openTab(app.details, "Integrity"), "Sign a review").click();
      expect((await app.dialogs.press("Sign")).detail).toContain(fingerprint);
      await expect(app.notifications).toContainText(`Signed a review of ${id}`);
    }
    await app.row("unread").click();
    await app.details.getByRole("heading", { name: "unread", level: 2 }).waitFor();
    const integrity = await openTab(app.details, "Integrity");
    await integrity.getByLabel("How long the review holds").selectOption("For 30 days");
    await button(integrity, "Sign a review").click();
    expect((await app.dialogs.press("Sign")).detail).toContain("It expires at");
    await button(integrity, "Withdraw my review").click();
    await app.dialogs.press("Withdraw");
    await expect(button(integrity, "Withdraw my review")).toBeHidden();
    await app.show("Activity");
    await button(app.page, "Write lockfile").click();
    await expect(app.page.getByRole("region", { name: "Lockfile" })).toContainText("names 3");
    await app.quit();
  });

  // The teammate has the same checkout, and nothing of the reviewer's home.
  rmSync(sandbox.plugsealHome, { recursive: true });
  const app = await launch("--workspace", sandbox.project);
  const { page, details, dialogs } = app;
  const audit = await auditor(app);

  await test.step("the key has to be trusted first", async () => {
    const reviews = details.getByRole("region", { name: "Signed reviews" });
    await expect(reviews).toContainText("Reviewer not trusted");
    const { hash } = (await app.call("getReviewedSet", { fingerprint })).value;
    const early = await app.call("enableReviewed", { fingerprint, hash });
    expect(early.error.code).toBe("reviewer-untrusted");
    await button(reviews, `Trust ${name}`).click();
    expect((await dialogs.press("Trust")).detail).toContain(fingerprint);
  });

  await test.step("one confirmation enables the set, and no more", async () => {
    await button(details, `Enable 2 reviewed by ${name}`).click();
    await audit("signed set");
    await button(page.getByRole("dialog"), "Enable 2").click();
    await dialogs.press("Enable");
    await expect(app.row("tidy")).toContainText("Enabled");
    expect(await statuses(sandbox)).toEqual({
      notes: "enabled",
      tidy: "enabled",
      unread: "disabled",
    });
  });

  await test.step("the lockfile brings back a deleted folder", async () => {
    rmSync(installedAt(sandbox, "skill", "tidy"), { recursive: true });
    await app.show("Activity");
    await button(page, "Restore from lockfile").waitFor();
    await audit("reviewers and lockfile");
    await button(page, "Restore from lockfile").click();
    await expect(page.getByRole("region", { name: "Lockfile" })).toContainText("matches");
  });

  await test.step("revoking the key disables the set", async () => {
    await button(page, `Revoke ${name}`).click();
    await expect(button(page, `Trust ${name}`)).toBeVisible();
    expect(Object.values(await statuses(sandbox))).not.toContain("enabled");
  });
});
