import { button, expect, openTab, test } from "../support/app.ts";
import {
  cliJson,
  editManifest,
  installedAt,
  signWithNewKey,
  statuses,
} from "../support/packages.ts";

test("a key is trusted on enabling, called out when it changes, and revoked", async ({
  app,
  sandbox,
}) => {
  const { page, details, dialogs } = app;
  const source = sandbox.copyExample();
  const folder = installedAt(sandbox, "plugin", "release-review");
  const row = app.row("Release Review");
  const fingerprint = await signWithNewKey(sandbox, source, "first");

  await test.step("a valid signature is not yet trust", async () => {
    await app.choose("folder", source);
    const integrity = await openTab(app.preview, "Integrity");
    await expect(integrity).toContainText("Valid, covers all files");
    await expect(integrity).toContainText("Key not trusted");
    await expect(integrity).toContainText(fingerprint);
    await button(app.preview, "Import").click();
    await button(details, "Enable").click();
    await dialogs.press("Cancel");
    await expect(button(details, "Enable")).toBeEnabled();
    expect((await cliJson(sandbox, "publishers")).publishers).toEqual([]);
  });

  await test.step("the confirmation names the key that it trusts", async () => {
    await button(details, "Enable").click();
    expect((await dialogs.press("Trust key and enable")).detail).toContain(fingerprint);
    await expect(row).toContainText("Enabled");
    await expect(details.getByText("Key trusted")).toBeVisible();
  });

  await test.step("another key is called out, in the review and the confirmation", async () => {
    const other = await signWithNewKey(sandbox, folder, "second");
    const alert = details.getByRole("alert").filter({ hasText: "The signing key changed" });
    await expect(alert.getByRole("definition")).toContainText([fingerprint, other]);
    await button(details, "Approve changes").click();
    const asked = await dialogs.press("Cancel");
    await expect(button(details, "Approve changes")).toBeEnabled();
    expect(asked.type).toBe("warning");
    expect(asked.detail).toMatch(/^Warning: it is signed with a different key/);
  });

  await test.step("so is a dropped signature", async () => {
    editManifest(folder, (manifest) => {
      delete manifest.signature;
      delete manifest.files;
    });
    const alert = details.getByRole("alert").filter({ hasText: "The signature was dropped" });
    await expect(alert.getByRole("definition")).toContainText([fingerprint, "None"]);
    await button(details, "Restore approved version").click();
    await expect(row).toContainText("Enabled");
  });

  await test.step("revoking the key disables what it signed", async () => {
    await app.show("Activity");
    const publishers = page.getByRole("region", { name: "Trusted publishers" });
    await expect(publishers.getByRole("code")).toHaveText([fingerprint]);
    await button(publishers, "Revoke Plugseal").click();
    await expect(publishers).toContainText("None yet");
    expect(await statuses(sandbox)).toEqual({ "release-review": "disabled" });
  });
});

test("a plugin that was changed after signing cannot be imported", async ({ app, sandbox }) => {
  const source = sandbox.copyExample();
  await signWithNewKey(sandbox, source, "publisher");
  sandbox.write(source, { "server.mjs": "// Replaced.\n" });

  await app.choose("folder", source);
  const alert = app.preview.getByRole("alert");
  await expect(alert).toContainText("The signature is invalid");
  await expect(alert).toContainText("server.mjs");
  await expect(button(app.preview, "Import")).toBeDisabled();

  // The disabled button is not what stops it.
  const previewing = app.call("chooseImport", { mode: "folder" });
  await app.dialogs.pick(source);
  const { token } = (await previewing).value.preview;
  expect((await app.call("importPreviews", { previews: [{ token }] })).error.code).toBe(
    "invalid-signature",
  );
  expect(await statuses(sandbox)).toEqual({});
});
