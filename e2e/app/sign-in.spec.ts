import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { mergeTests } from "@playwright/test";
import { EAGER_BROWSER, oauthServer } from "../../electron/testing/servers/oauth.ts";
import { button, expect, test as withApp } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { ALLOW_SERVERS, VAULT_KEY } from "../support/db-plugin.ts";
import {
  approveToolList,
  installServers,
  test as withServe,
  writeRules,
} from "../support/gateway.ts";
import { cliJson } from "../support/packages.ts";
import { openServer } from "../support/servers-tab.ts";

const test = mergeTests(withApp, withServe);

test.skip(process.platform === "win32", "The stand-in for a browser is a script.");

test("a sign-in in the window reaches a running relay", { tag: "@slow" }, async ({
  launch,
  sandbox,
  serve,
}) => {
  const issuer = oauthServer();
  const http = issuer.http().listen(0, "127.0.0.1").unref();
  await once(http, "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const BROWSER = join(sandbox.write("bin", { browser: EAGER_BROWSER }), "browser");
  chmodSync(BROWSER, 0o755);
  Object.assign(sandbox.env, { BROWSER, PLUGSEAL_VAULT_KEY: VAULT_KEY });
  await installServers(sandbox, "kit", { main: { type: "http", url } });
  writeRules(sandbox, ALLOW_SERVERS);
  await cliJson(sandbox, "link", "claude");
  await cliJson(sandbox, "login", "kit");
  await approveToolList(sandbox, "kit", "main");

  issuer.access.clear();
  issuer.refresh.clear();
  const relay = await serve({ flags: ["kit", "main"] });
  expect((await relay.call("whoami")).text).toContain("plugseal login plugin:kit main");
  expect((await sandbox.cli("status")).stdout).toContain("has expired");

  const app = await launch("--workspace", sandbox.project);
  const audit = await auditor(app);
  await app.menu("Waiting");
  const step = app.page.getByRole("button", { name: "Go to sign-in" });
  await step.waitFor();
  await audit("a sign-in that waits");
  await step.press("Enter");
  await expect(app.page.getByText("Your sign-in has expired.")).toBeVisible();
  const server = await openServer(app, "main");
  await audit("an expired sign-in");
  await button(server, "Sign in").press("Enter");
  await expect(server).toContainText("Signed in");
  await audit("signed in");
  expect((await relay.call("whoami")).text).toBe("You are [redacted]");

  await button(server, "Sign out").click();
  await expect(server).toContainText("It needs you to sign in.");
  expect([...issuer.access, ...issuer.refresh]).toEqual([]);
  expect((await relay.call("whoami")).text).toContain("(sign-in-needed)");
  await app.quit();

  const written = readdirSync(sandbox.root, { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), "latin1"));
  const all = [relay.log(), ...written].join();
  expect(issuer.issued.filter((token) => all.includes(token))).toEqual([]);
});
