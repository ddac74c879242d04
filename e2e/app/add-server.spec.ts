import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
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
  await text.fill("claude mcp add desk -- node desk.js --token hunter2 --team <your team>");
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

test("a bundle is opened from the same dialog", { tag: "@slow" }, async ({ app, sandbox }) => {
  const mcp_config = { command: "node", args: ["index.js"] };
  const server = { type: "node", entry_point: "index.js", mcp_config };
  const manifest = { manifest_version: "0.3", name: "desk", version: "1.0.0", server };
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(JSON.stringify(manifest)), "manifest.json");
  zip.addBuffer(Buffer.from('require("kit");'), "index.js");
  zip.addBuffer(Buffer.from("// A package.\n"), "node_modules/kit/index.js");
  zip.end();
  const path = join(sandbox.root, "desk.mcpb");
  writeFileSync(path, await buffer(zip.outputStream));

  await app.show("Plugins");
  await button(app.page, "Add server").click();
  await button(app.page, "Open a bundle").click();
  const { filters } = await app.dialogs.pick(path);
  expect(filters?.[0]?.extensions).toContain("mcpb");
  await expect(app.preview).toContainText('Starts the MCP server "desk"');
  await button(app.preview, "Import").click();
  await expect(app.row("desk")).toContainText("Disabled");
  expect((await sandbox.cli("review", "desk", "--json")).json).toMatchObject({
    format: "mcpb",
    files: [{ path: "index.js" }, { path: "manifest.json" }, { path: "node_modules/kit/index.js" }],
  });
});
