import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app.ts";
import { install, skillText } from "../support/packages.ts";

test("the app follows a renamed project, and asks about a restored one", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  const [first, second, restored] = ["first", "second", "restored"].map((name) =>
    join(sandbox.root, name),
  ) as [string, string, string];
  await install(sandbox, sandbox.write("tidy", { "SKILL.md": skillText("tidy") }));
  const open = await launch("--workspace", sandbox.project);
  await expect(open.row("tidy")).toContainText("Enabled");
  renameSync(sandbox.project, first);
  await open.page.reload();
  await expect(open.page.getByRole("button", { name: "Workspace:" })).toContainText("first");
  await open.electron.close();

  renameSync(first, second);
  const reopened = await launch();
  await expect(reopened.page.getByRole("button", { name: "Workspace:" })).toContainText("second");
  await expect(reopened.row("tidy")).toContainText("Enabled");
  await reopened.electron.close();

  cpSync(second, restored, { recursive: true });
  rmSync(second, { recursive: true });
  const app = await launch();
  await app.page.getByRole("button", { name: "Workspace:" }).click();
  await app.page.getByRole("menuitem", { name: "Open project…" }).click();
  await app.dialogs.pick(restored);
  const question = await app.dialogs.press("Same project");
  expect(question.detail).toContain(`${restored} looks like the project that was at`);
  expect(question.buttons?.[question.defaultId!]).toBe("Cancel");
  await expect(app.row("tidy")).toContainText("Enabled");
});
