import { button, expect, test } from "../support/app.ts";

test("a hook may grant or fail closed only when that is ticked", async ({ app, sandbox }) => {
  const hooks = {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "check" }] }],
  };
  const manifest = JSON.stringify({ name: "careful", description: "Checks calls.", hooks });
  await app.choose("folder", sandbox.write("careful", { ".claude-plugin/plugin.json": manifest }));
  await button(app.preview, "Import").click();
  await expect(app.preview).toBeHidden();

  const box = (name: string) => app.details.getByRole("checkbox", { name });
  await box("Approve the hook that runs before a tool is used").check();
  for (const term of ["grant permission", "fail-closed"]) {
    await expect(box(term)).not.toBeChecked();
    await box(term).check();
  }
  await app.details.getByRole("button", { name: /^Enable/ }).click();
  const { detail } = await app.dialogs.press("Enable");
  expect(detail).toMatch(/May grant\..*Fail-closed\./s);
  await expect(app.row("careful")).toContainText("Enabled");
  const { boundaries } = (await sandbox.cli("review", "careful", "--json")).json;
  expect(boundaries).toMatchObject([{ approved: true, mayGrant: true, failClosed: true }]);
});
