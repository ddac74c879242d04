import { button, expect, test } from "../support/app.ts";
import { cliJson, install } from "../support/packages.ts";
import type { Sandbox } from "../support/sandbox.ts";

function bell(sandbox: Sandbox) {
  const commands = ["true", "date"].map((command) => ({ type: "command", command }));
  return sandbox.write("bell", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "bell", description: "Rings." }),
    "hooks/hooks.json": JSON.stringify({ hooks: { Notification: [{ hooks: commands }] } }),
  });
}

test("hooks' access is stated once, and widened in one step", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  test.skip(process.platform === "win32", "Windows cannot confine.");
  const notes = sandbox.write("notes", { "a.txt": "" });
  await install(sandbox, bell(sandbox));
  for (const { id, hash } of (await cliJson(sandbox, "review", "bell")).boundaries) {
    await cliJson(sandbox, "approve", "bell", id, "--accept", hash);
  }
  await app.show("Plugins");
  await expect(app.details.getByText("Confined: it can change only")).toHaveCount(1);
  await app.details.getByText("Change access").click();
  await app.details.getByLabel("Path").fill(notes);
  await button(app.details, "Allow changing").click();
  expect((await app.dialogs.press("Approve")).detail).toContain("Each command hook can change");
  await expect(app.details.getByText(`It can also change ${notes}`)).toHaveCount(1);

  const { boundaries } = await cliJson(sandbox, "review", "bell");
  expect(boundaries).toMatchObject(Array(2).fill({ confinement: { access: { write: [notes] } } }));
});

test("hooks' access is narrowed with the first yes", { tag: "@slow" }, async ({ app, sandbox }) => {
  test.skip(process.platform === "win32", "Windows cannot confine.");
  await install(sandbox, bell(sandbox));
  await app.show("Plugins");
  const boxes = app.details.getByRole("checkbox", { name: /^Approve/ });
  await boxes.nth(0).check();
  await boxes.nth(1).check();
  await app.details.getByText("Change access").click();
  await button(app.details, "Turn network off").click();
  await expect(app.details.getByText("It has no network.")).toHaveCount(1);
  await app.details.getByRole("button", { name: /^Approve/ }).click();
  expect((await app.dialogs.press("Approve")).detail).toContain(
    "Each command hook, with no network",
  );
  const narrowed = { approved: true, confinement: { access: { network: false } } };
  await expect
    .poll(async () => (await cliJson(sandbox, "review", "bell")).boundaries)
    .toMatchObject([narrowed, narrowed]);
});
