import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startKeyring } from "../../electron/testing/keyring.ts";
import { type App, button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { approveServers, connectGateway, installOffice, tokenField } from "../support/servers.ts";
import { openServer, openTool } from "../support/servers-tab.ts";

const SECRET = "tok-7f3a9c1e5b2d4086";

test.skip(process.platform !== "linux", "Only on Linux can a test have a keyring of its own.");

/** Records what main answers and sends to the page, and what the app prints. */
async function eavesdrop({ electron }: App) {
  const heard = await electron.evaluateHandle(({ BrowserWindow, ipcMain }) => {
    const messages: unknown[] = [];
    const handlers: Map<string, (...input: unknown[]) => unknown> = (ipcMain as any)
      ._invokeHandlers;
    for (const [channel, handler] of handlers) {
      handlers.set(channel, async (...input) => {
        const reply = await handler(...input);
        messages.push(reply);
        return reply;
      });
    }
    const contents = BrowserWindow.getAllWindows()[0]!.webContents;
    const send = contents.send.bind(contents);
    contents.send = (channel, event) => {
      messages.push(event);
      send(channel, event);
    };
    return messages;
  });
  let printed = "";
  for (const stream of [electron.process().stdout, electron.process().stderr]) {
    stream?.on("data", (chunk) => {
      printed += chunk;
    });
  }
  return async () => (await heard.evaluate((messages) => JSON.stringify(messages))) + printed;
}

function filesHolding(root: string, text: string): string[] {
  const bytes = Buffer.from(text);
  const forms = [
    bytes,
    Buffer.from(text, "utf16le"),
    bytes.toString("base64"),
    bytes.toString("hex"),
  ];
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => forms.some((form) => readFileSync(path).includes(form)));
}

test("a value typed in the app reaches only its own server", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  test.slow();
  const keyring = await startKeyring(sandbox.home);
  try {
    Object.assign(sandbox.env, keyring.env);
    await installOffice(sandbox, {
      everything: { runs: "everything", credentials: [tokenField("DESK_TOKEN")] },
      desk: { runs: "desk", credentials: [tokenField("DESK_TOKEN")] },
      other: { runs: "everything", credentials: [tokenField("DESK_TOKEN", false)] },
    });
    await approveServers(sandbox);
    sandbox.write(sandbox.plugsealHome, { "config.toml": '[permission]\nmcp = "allow"\n' });
    const app = await launch("--workspace", sandbox.project);
    const overheard = await eavesdrop(app);
    const audit = await auditor(app);

    const desk = await openServer(app, "desk");
    await button(desk, "Start").click();
    await expect(desk.getByRole("alert")).toContainText("needs a value for DESK_TOKEN");
    await audit("credential missing");
    for (const server of [await openServer(app, "everything"), desk]) {
      const input = server.getByLabel("Token", { exact: true });
      await expect(input).toHaveAttribute("type", "password");
      await input.fill(SECRET);
      await input.press("Enter");
      await expect(server.getByText("Set", { exact: true })).toBeVisible();
      await expect(input).toHaveValue("");
    }
    await expect(desk.getByRole("alert")).toBeHidden();
    await audit("credential set");

    const gateway = await connectGateway(sandbox);
    const own = await gateway.call("office__everything__get-env");
    const other = await gateway.call("office__other__get-env");
    const proof = await gateway.call("office__desk__token-hash");
    await gateway.close();
    expect(JSON.parse(own.text).DESK_TOKEN).toMatch(/redacted/i);
    expect(Object.keys(JSON.parse(other.text))).toContain("PATH");
    expect(other.text).not.toMatch(/DESK_TOKEN|tok-/);
    expect(proof.text).toBe(createHash("sha256").update(SECRET).digest("hex"));
    expect(own.text + gateway.log()).not.toContain(SECRET);

    await button(desk, "Start").click();
    await button(await openTool(desk, "token-hash"), "Call").click();
    await expect(desk.getByRole("group", { name: "Result" })).toContainText(proof.text);
    await desk.getByRole("button", { name: /^Log/ }).click();
    await expect(desk.getByRole("group", { name: "Log" })).toContainText(
      /Signing in with .*redacted/i,
    );
    await button(desk, "Clear Token").click();
    await expect(desk.getByText("Not set")).toBeVisible();
    await expect(desk.getByRole("status")).toHaveText("Not running");
    expect(await app.page.content()).not.toContain(SECRET);
    await app.show("Activity");
    await expect(app.page.getByText("Saved the credential DESK_TOKEN")).toHaveCount(2);

    const heard = await overheard();
    expect(heard).toContain("Signing in with");
    expect(heard).toContain('"type":"state"');
    expect(heard).not.toContain(SECRET);
    await app.quit();
    expect(filesHolding(sandbox.root, "DESK_TOKEN")).not.toEqual([]);
    expect(filesHolding(sandbox.root, SECRET)).toEqual([]);
  } finally {
    await keyring.stop();
  }
});

test("without a keyring nothing is saved, and the form says what to do", { tag: "@slow" }, async ({
  launch,
  sandbox,
}) => {
  sandbox.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(sandbox.root, "no-bus")}`;
  await installOffice(sandbox, { desk: { runs: "desk", credentials: [tokenField("DESK_TOKEN")] } });
  const app = await launch("--workspace", sandbox.project);
  const audit = await auditor(app);
  const desk = await openServer(app, "desk");
  const input = desk.getByLabel("Token", { exact: true });
  await expect(input).toHaveAccessibleDescription(/account page.*does not start without it/);
  await audit("server not approved");

  await input.fill(SECRET);
  await button(desk, "Save Token").click();
  await expect(desk.getByRole("alert")).toContainText(/was not saved.*PLUGSEAL_VAULT_KEY/);
  await expect(desk.getByText("Not set")).toBeVisible();
  await audit("no keyring");
  await app.quit();
  expect(filesHolding(sandbox.root, SECRET)).toEqual([]);
});
