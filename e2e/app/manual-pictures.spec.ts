import { button, expect } from "../support/app.ts";
import { test } from "../support/github.ts";
import { cliJson, skillText } from "../support/packages.ts";

const manifest = (version: string) =>
  JSON.stringify({ name: "notes", version, description: "Drafts release notes." }, null, 2);
const skill = (body: string) => skillText("draft", "Drafts release notes.", body);

test("the manual's pictures", { tag: "@slow" }, async ({ launch, sandbox, github }) => {
  const repository = github.create("acme/notes", {
    ".claude-plugin/plugin.json": manifest("1.0.0"),
    "skills/draft/SKILL.md": skill("List the changes."),
  });
  const project = sandbox.write("shop", { ".git/HEAD": "" });
  const app = await launch("--workspace", project);
  const { page } = app;
  const dialog = page.getByRole("dialog");
  const picture = (name: string) => ({
    path: test.info().outputPath(`${name}.png`),
    animations: "disabled" as const,
  });
  await page.emulateMedia({ colorScheme: "light" });
  await app.show("Plugins");
  await button(page, "Try the reference plugin").waitFor();
  await page.screenshot(picture("first-screen"));

  await button(page, "Add server").click();
  const headers = { Authorization: "Bearer <YOUR_TOKEN>" };
  const mcpServers = { tracker: { url: "https://mcp.example.com/mcp", headers } };
  await dialog.getByLabel("JSON, command or URL").fill(JSON.stringify({ mcpServers }, null, 2));
  await dialog.screenshot(picture("add-server"));
  await button(dialog, "Cancel").click();

  const { digest } = await cliJson(sandbox, "review", "acme/notes");
  await cliJson(sandbox, "install", "acme/notes", "--accept", digest, "-C", project);
  const command = "git log --oneline -5";
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
  repository.commit({
    ".claude-plugin/plugin.json": manifest("1.1.0"),
    "skills/draft/SKILL.md": skill("List the changes, newest first."),
    "hooks/hooks.json": JSON.stringify({ hooks }),
  });
  await button(page, "Check for updates").click();
  await button(app.details, "Review update").click();
  await expect(dialog.getByText(command).first()).toBeInViewport();
  await page.mouse.move(0, 0);
  await dialog.screenshot(picture("update"));
});
