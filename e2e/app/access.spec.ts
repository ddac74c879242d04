import { button, expect, test } from "../support/app.ts";
import { cliJson } from "../support/packages.ts";
import { installOffice } from "../support/servers.ts";
import { openServer } from "../support/servers-tab.ts";

test("a server's access changes only after a yes", { tag: "@slow" }, async ({ app, sandbox }) => {
  test.skip(process.platform === "win32", "Windows cannot confine.");
  await installOffice(sandbox, { desk: { runs: "desk" } });
  const notes = sandbox.write("notes", { "a.txt": "" });
  const desk = await openServer(app, "desk");
  await expect(desk).toContainText("Confined: it can change only this project");
  await desk.getByLabel("Path").fill(notes);
  await button(desk, "Allow changing").click();
  expect((await app.dialogs.press("Approve")).detail).toContain("The server desk can change");
  await expect(desk).toContainText(`It can also change ${notes}`);
  await button(desk, "Lift confinement").click();
  expect((await app.dialogs.press("Cancel")).detail).toContain("Not confined");

  const [{ hash }] = (await cliJson(sandbox, "review", "office")).boundaries;
  await cliJson(sandbox, "approve", "office", "mcp:desk", "--accept", hash, "--no-network");
  await expect(desk).toContainText("It has no network.");
  await expect(desk).toContainText(`It can also change ${notes}`);

  await desk.getByLabel("Host").fill("https://API.example.test/v1");
  await button(desk, "Allow only this host").click();
  expect((await app.dialogs.press("Approve")).detail).toContain("can reach api.example.test\n");
  await expect(desk).toContainText("it can reach only api.example.test.");
  const more = ["--accept", hash, "--allow-host", "*.b.test:443"];
  await cliJson(sandbox, "approve", "office", "mcp:desk", ...more);
  await expect(desk).toContainText("it can reach only api.example.test, *.b.test:443.");
  await button(desk, "Remove api.example.test").click();
  await app.dialogs.press("Approve");
  await expect(desk).toContainText("it can reach only *.b.test:443.");
  await cliJson(sandbox, "approve", "office", "mcp:desk", "--accept", hash, "--network");
  await expect(desk).toContainText("It can use the network.");
});
