import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { button, expect, openTab, test } from "../support/app.ts";
import { cliJson, editManifest, installedAt, skillText, statuses } from "../support/packages.ts";
import { REPOSITORY } from "../support/sandbox.ts";

const POLICY_ERROR = /Content Security Policy/;
const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
const OVERRIDE = "\u202e";

test("the page is sandboxed and isolated, and runs only its own script", async ({ app }) => {
  app.allowErrors(POLICY_ERROR);
  const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
    (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });

  const reach = await app.page.evaluate(() => ({
    node: ["require", "process", "Buffer", "module"].filter((name) => name in window),
    bridge: Object.keys((window as any).plugseal).sort(),
  }));
  expect(reach).toEqual({ node: [], bridge: ["call", "platform", "previewDropped", "subscribe"] });

  const violated = await app.page.evaluate(async () => {
    const violation = new Promise<SecurityPolicyViolationEvent>((resolve) =>
      document.addEventListener("securitypolicyviolation", resolve),
    );
    const script = document.createElement("script");
    script.textContent = "document.title = 'ran'";
    document.head.append(script);
    return (await violation).effectiveDirective;
  });
  expect(violated).toBe("script-src-elem");
  expect(await app.page.title()).toBe("Plugseal");
  expect(await app.page.evaluate(() => Notification.requestPermission())).toBe("denied");
});

test("the page cannot navigate, open a window or reach the network", async ({ app, sandbox }) => {
  const { page, electron } = app;
  app.allowErrors(POLICY_ERROR);
  app.allowErrors(/Not allowed to load local resource/);
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    response.writeHead(200, { "access-control-allow-origin": "*", connection: "close" }).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = pathToFileURL(join(sandbox.write("private", { "a.txt": "text" }), "a.txt")).href;

  for (const url of [`${origin}/fetch`, file]) {
    await expect(page.evaluate((target) => fetch(target), url)).rejects.toThrow("Failed to fetch");
  }
  const loadImage = (src: string) => Object.assign(new Image(), { src }).decode();
  await expect(page.evaluate(loadImage, `${origin}/image`)).rejects.toThrow("cannot be decoded");
  expect(await page.evaluate((url) => window.open(url) === null, `${origin}/window`)).toBe(true);

  // The session refuses as well, should the page's own policy ever let a request through.
  const throughSession = electron.evaluate(
    ({ BrowserWindow }, url) => BrowserWindow.getAllWindows()[0]!.webContents.session.fetch(url),
    `${origin}/session`,
  );
  await expect(throughSession).rejects.toThrow("ERR_BLOCKED_BY_CLIENT");

  // Its own scheme serves the bundle and nothing beside it.
  const own = ["index.html", "absent.js", "../app/main.cjs", "..%2f..%2frenderer/index.html"];
  const served = await electron.evaluate(
    ({ net }, urls) => Promise.all(urls.map((url) => net.fetch(url).then(Boolean, () => false))),
    [...own.map((path) => `plugseal://app/${path}`), "plugseal://other/index.html"],
  );
  expect(served).toEqual([true, false, false, false, false]);

  const before = page.url();
  const prevented = await electron.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    return new Promise((resolve) => {
      webContents.once("will-frame-navigate", (event) => resolve(event.defaultPrevented));
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    });
  }, `${origin}/navigation`);
  expect(prevented).toBe(true);
  expect(await page.evaluate(() => location.href)).toBe(before);
  expect(electron.windows()).toHaveLength(1);

  await fetch(`${origin}/control`);
  expect(requests).toEqual(["/control"]);
  server.close();
});

test("main refuses what the page has no right to ask", async ({ app, sandbox }) => {
  const source = sandbox.write("notes", { "SKILL.md": skillText("notes") });
  const [{ digest }] = (await cliJson(sandbox, "import", source)).imported;
  const ref = { kind: "skill", id: "notes" };
  const wrong = "0".repeat(64);
  await app.call("review", ref);

  const refused: [name: unknown, input: unknown, code: string][] = [
    ["unknown", {}, "usage"],
    ["constructor", {}, "usage"],
    ["openFolder", source, "usage"],
    [["getState"], {}, "usage"],
    ["getState", null, "usage"],
    ["review", { kind: "skill", id: 1 }, "usage"],
    ["chooseImport", { mode: "folder", path: source }, "usage"],
    ["enable", { extensions: [{ ref, digest, boundaries: [] }], confirmed: true }, "usage"],
    ["enable", { extensions: [{ ref, digest: wrong, boundaries: [] }] }, "digest-mismatch"],
    [
      "enable",
      { extensions: [{ ref, digest, boundaries: [{ id: "mcp:absent", hash: wrong }] }] },
      "not-found",
    ],
    ["switchWorkspace", { root: source }, "not-found"],
    ["importPreviews", { previews: [{ token: "made-up" }] }, "preview-expired"],
    ["readFile", { digest, path: "../../../../notes/SKILL.md" }, "not-found"],
    ["remove", { refs: [{ kind: "skill", id: "../../../notes" }] }, "not-found"],
    ["recover", { entries: ["../../../../../notes"] }, "not-found"],
  ];
  for (const [name, input, code] of refused) {
    const outcome = await app.call(name, input);
    expect.soft(outcome.error?.code, JSON.stringify([name, input])).toBe(code);
  }

  const madeUp = await app.page.evaluate((path) => {
    const file = Object.assign(new File(["text"], path), { path });
    return (window as any).plugseal.previewDropped(file);
  }, source);
  expect(madeUp).toMatchObject({ ok: false, error: { code: "not-found" } });

  // Another window gets nothing, even with the same page and the same bridge.
  const preload = join(REPOSITORY, "dist/app/preload.cjs");
  const fromElsewhere = await app.electron.evaluate(
    async ({ BrowserWindow }, given) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload: given.preload } });
      await other.loadURL(given.url);
      return other.webContents.executeJavaScript("plugseal.call('getState', {})");
    },
    { preload, url: app.page.url() },
  );
  expect(fromElsewhere).toMatchObject({ ok: false, error: { code: "usage" } });

  await expect(button(app.page, "Workspace: project")).toBeVisible();
  expect(await statuses(sandbox)).toEqual({ notes: "disabled" });
});

test("hostile text stays text, and what it hides is shown", async ({ app, sandbox }) => {
  const { page, details, dialogs } = app;
  const hostile = `${MARKUP}${OVERRIDE}txt.exe`;
  const revealed = `${MARKUP}<U+202E>txt.exe`;

  async function expectInert(scope = details) {
    await expect(scope).toContainText(revealed);
    expect(await page.locator("body").textContent()).not.toContain(OVERRIDE);
    await expect(page.locator("img, b")).toHaveCount(0);
  }

  await test.step("in a skill's review, row and confirmation", async () => {
    const name = JSON.stringify(`${hostile}\nOK`);
    const text = skillText(name, JSON.stringify(hostile), hostile);
    await app.choose("folder", sandbox.write("hostile", { "SKILL.md": text }));
    for (const tab of ["Overview", "Contributions", "Files"]) {
      await expectInert(await openTab(app.preview, tab));
    }
    await button(app.preview, "Import").click();
    await expectInert(page.getByRole("listbox", { name: "Skills" }));
    await expectInert(app.notifications);
    await button(details, "Enable").click();
    const { message } = await dialogs.press("Cancel");
    expect(message).toBe(`Enable “${revealed} OK” in project?`);
  });

  await test.step("in a plugin's view, draft and diff", async () => {
    const source = sandbox.copyExample();
    editManifest(source, (manifest) => {
      manifest.ui[0].elements[0].text = hostile;
      manifest.commands[0].prompt = hostile;
    });
    await app.choose("folder", source);
    await button(app.preview, "Import").click();
    await details.getByRole("heading", { name: "Release Review" }).waitFor();
    await button(details, "Enable").click();
    await dialogs.press("Enable");
    await expectInert(await openTab(details, "Views"));
    await button(details, "Review the release").click();
    await expect(page.getByRole("textbox", { name: "Draft" })).toHaveValue(revealed);
    sandbox.write(installedAt(sandbox, "plugin", "release-review"), { "new.md": hostile });
    await expectInert(details.getByRole("group", { name: "Changes to new.md" }));
  });
});
