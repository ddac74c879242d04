import { button, expect, test } from "../support/app.ts";
import { cliJson, install } from "../support/packages.ts";

const DIGEST = `sha256:${"a".repeat(64)}`;

test("a container's review says what confines it, and what opens it", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { details } = app;
  const args = ["run", "-i", "--rm", "-v", "/:/host", `acme/notes@${DIGEST}`];
  const source = sandbox.write("notes", {
    ".claude-plugin/plugin.json": '{"name":"notes"}',
    ".mcp.json": JSON.stringify({ main: { command: "docker", args } }),
  });
  await install(sandbox, source);

  await app.show("Plugins");
  await expect(details).toContainText("The container confines it, and Plugseal does not.");
  await expect(details).toContainText(`Pinned to the image ${DIGEST}`);
  await details.getByRole("checkbox", { name: "Approve the server main" }).check();
  await details.getByRole("button", { name: /^Approve/ }).click();
  const { detail } = await app.dialogs.press("Approve");
  expect(detail).toContain("opens your computer to the container: -v /:/host");
  await expect(button(details, "Revoke the server main")).toBeVisible();
  expect((await cliJson(sandbox, "review", "notes")).boundaries).toMatchObject([
    { approved: true, sealing: { state: "sealed" } },
  ]);
});
