import { startRegistry } from "../../electron/testing/npm.ts";
import { test as base, button, expect, openTab } from "../support/app.ts";
import { chooseVersion } from "../support/github.ts";
import { install } from "../support/packages.ts";

const test = base.extend<{ registry: Awaited<ReturnType<typeof startRegistry>> }>({
  registry: async ({}, use) => {
    const registry = await startRegistry();
    await use(registry);
    await registry.stop();
  },
  sandbox: async ({ sandbox, registry }, use) => {
    Object.assign(sandbox.env, registry.env);
    await use(sandbox);
  },
});

test("a server's packages are reviewed, sealed, updated and rolled back", { tag: "@slow" }, async ({
  app,
  sandbox,
  registry,
}) => {
  test.slow();
  const { page, details } = app;
  const notes = { name: "notes-mcp", bin: "main.js", dependencies: { native: "^1" } };
  const parts = Array.from({ length: 105 }, (_, index) => `part-${index}`);
  for (const [index, name] of parts.entries()) {
    registry.publish({ name, version: "1.0.0" }, {}, "latest", 40 + index);
  }
  const dependencies = Object.fromEntries(parts.map((name) => [name, "1"]));
  const scripts = { install: "node build.js" };
  registry.publish({ name: "native", version: "1.0.0", scripts, dependencies });
  registry.publish({ ...notes, version: "1.0.0" }, { "main.js": "" });
  const source = sandbox.write("notes", {
    ".claude-plugin/plugin.json": '{"name":"notes"}',
    ".mcp.json": JSON.stringify({ main: { command: "npx", args: ["-y", "notes-mcp"] } }),
  });
  await install(sandbox, source);

  await app.show("Plugins");
  await expect(details).toContainText("It asks for notes-mcp 1.0.0 (30 days old).", {
    timeout: 60_000,
  });
  await expect(details).not.toContainText("part-104");
  await expect(details).toContainText("native may not work: install: node build.js");
  await details.getByRole("checkbox", { name: "Approve the server main" }).check();
  await details.getByRole("button", { name: /^Approve/ }).click();
  expect((await app.dialogs.press("Approve")).detail).toContain("107 sealed packages");
  await expect(button(details, "Revoke the server main")).toBeVisible();

  registry.publish({ ...notes, version: "1.1.0" }, { "main.js": "" });
  await app.menu("Check for Updates");
  await button(details, "Review update").click();
  const update = page.getByRole("dialog", { name: "Review the update" });
  const changes = await openTab(update, "Changes");
  await expect(changes).toContainText("notes-mcp 1.0.0 → 1.1.0");
  await changes.getByRole("checkbox", { name: "Approve the server main", checked: true }).uncheck();
  await expect(button(update, "Approve update")).toBeDisabled();
  await changes.getByRole("checkbox", { name: "Approve the server main" }).check();
  await button(update, "Approve update").click();
  await app.dialogs.press("Update");
  await expect(details).toContainText("It asks for notes-mcp 1.1.0");

  await chooseVersion(app, "Roll back");
  const rollback = page.getByRole("dialog", { name: "Review the rollback" });
  await expect(await openTab(rollback, "Changes")).toContainText("notes-mcp 1.1.0 → 1.0.0");
  await button(rollback, "Approve rollback").click();
  await app.dialogs.press("Roll back");
  await expect(details).toContainText("It asks for notes-mcp 1.0.0");
});
