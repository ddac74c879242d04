import { randomBytes } from "node:crypto";
import { listing, startMcpRegistry } from "../../electron/testing/mcp-registry.ts";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { openDiscover } from "../support/github.ts";

test("a pasted server and one from the registry get the same review", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  const remotes = [{ type: "streamable-http", url: "http://127.0.0.1:9/mcp" }];
  const registry = await startMcpRegistry([listing("io.github.acme/notes", { remotes })]);
  sandbox.env.PLUGSEAL_MCP_REGISTRY = registry.url;
  sandbox.env.PLUGSEAL_VAULT_KEY = randomBytes(32).toString("base64");
  const app = await launch("--workspace", sandbox.project);
  const { page } = app;
  const dialog = page.getByRole("dialog");
  const audit = await auditor(app);
  await app.show("Plugins");

  await button(page, "Add server").click();
  const text = dialog.getByLabel("JSON, command or URL");
  await text.fill('{"desk": {');
  await button(dialog, "Review").click();
  await expect(dialog.getByRole("alert")).toContainText("mistake on line 1");
  await audit("form");
  await text.fill("claude mcp add desk -e TOKEN=hunter2 -- desk --team <your team>");
  await button(dialog, "Review").click();
  await expect(dialog).toContainText("Goes into the vault: TOKEN.");
  expect(await page.content()).not.toContain("hunter2");
  await button(dialog, "Import").click();
  await expect(page.getByText("Then fill in TEAM")).toBeVisible();

  await openDiscover(app, "MCP registry");
  await page.getByLabel("Server name").fill("notes");
  await button(page, "Search").click();
  await button(page, "Review remote server io.github.acme/notes").click();
  await expect(dialog).toContainText("io.github.acme/notes 1.2.0 in the MCP registry");
  await button(dialog, "Import").click();
  await expect(dialog).toBeHidden();
  registry.close();
  expect((await sandbox.cli("list", "--json")).json.extensions).toMatchObject([
    { id: "desk", status: "disabled" },
    { id: "notes", status: "disabled" },
  ]);
});
