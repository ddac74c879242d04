import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type App, button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";

const PROJECT_RULES = `model = "large"

[permission.bash]
"npm test*" = "allow"
"git push*" = "deny"
`;

function region({ page }: App, name: string) {
  return page.getByRole("region", { name, exact: true });
}

async function check(app: App, command: string) {
  const form = region(app, "What would happen to this call?");
  await form.getByRole("textbox", { name: "Call" }).fill(command);
  await button(form, "Check").click();
  return form.getByRole("status");
}

async function addRule({ page }: App, verdict: string, pattern: string) {
  await page.getByRole("combobox", { name: "Verdict" }).selectOption(verdict);
  await page.getByRole("textbox", { name: "Pattern" }).fill(pattern);
  await button(page, "Add rule").click();
}

test("tightens at once, and loosens only after the native dialog", async ({ app, sandbox }) => {
  const { page, dialogs } = app;
  const audit = await auditor(app);
  const file = join(sandbox.plugsealHome, "config.toml");
  await app.menu("Permissions");
  await expect(region(app, "Rules")).toContainText("0 allow, 0 ask, 0 deny");
  await audit("no rules");
  const answer = await check(app, "git status");
  await expect(answer).toContainText("You would be asked.");

  await addRule(app, "Allow", "git *");
  const asked = await dialogs.press("Cancel");
  expect(asked).toMatchObject({ defaultId: 0, detail: expect.stringContaining('"git *"') });
  expect(existsSync(file)).toBe(false);
  await button(page, "Add rule").click();
  await dialogs.press("Loosen");
  await expect(answer).toContainText("It would go ahead.");

  await addRule(app, "Deny", "git push*");
  await expect(region(app, "Rules")).toContainText("1 allow, 0 ask, 1 deny");
  await expect(await check(app, "git status && git push")).toContainText("It would be refused.");
  await audit("rules and an answer");

  await button(page, "Remove bash git push*").click();
  await dialogs.press("Loosen");
  await expect(answer).toContainText("It would go ahead.");
  expect(readFileSync(file, "utf8")).not.toContain("push");

  const mode = page.getByRole("combobox", { name: "Sandbox mode" });
  await mode.selectOption("read-only");
  await expect(answer).toContainText("It would be refused.");
  await mode.selectOption("danger-full-access");
  await dialogs.press("Cancel");
  await expect(mode).toHaveValue("read-only");

  const unknown = await app.call("editRules", { key: "sandbox_mode", value: "allow" });
  expect(unknown.error.code).toBe("usage");
});

test("answers for every kind of call, and runs none", async ({ app, sandbox }) => {
  const verdictOf = async (type: string, subject: string) => {
    const { value, error } = await app.call("explainCall", { type, subject });
    return value?.verdict ?? error.code;
  };
  sandbox.write(sandbox.plugsealHome, {
    "config.toml": '[permission]\nbash = "allow"\nmcp = { "notes__tracker__search" = "allow" }\n',
  });
  expect(await verdictOf("read", "README.md")).toBe("allow");
  expect(await verdictOf("read", "../elsewhere")).toBe("deny");
  expect(await verdictOf("edit", "made")).toBe("ask");
  expect(await verdictOf("edit", ".cortex/config.toml")).toBe("deny");
  expect(await verdictOf("bash", "touch made")).toBe("allow");
  expect(await verdictOf("bash", "plugseal enable notes")).toBe("deny");
  expect(await verdictOf("skill", "tidy")).toBe("allow");
  expect(await verdictOf("mcp", " notes tracker search ")).toBe("allow");
  expect(await verdictOf("mcp", "notes tracker delete")).toBe("ask");
  expect(await verdictOf("mcp", "notes")).toBe("invalid-input");
  expect(await verdictOf("connect", "http://127.0.0.1/mcp")).toBe("allow");
  expect(existsSync(join(sandbox.project, "made"))).toBe(false);
});

test("a project's file loosens only as the bytes that were read", async ({ app, sandbox }) => {
  const { page, dialogs } = app;
  const audit = await auditor(app);
  const write = (text: string) => sandbox.write(sandbox.project, { ".cortex/config.toml": text });
  const review = page.getByRole("dialog", { name: "Review .cortex/config.toml" });
  write(`${PROJECT_RULES}# An earlier version.\n`);
  await app.show("Permissions");
  await expect(await check(app, "git push")).toContainText("It would be refused.");
  const answer = await check(app, "npm test");
  await expect(answer).toContainText("You would be asked.");
  await audit("pending");

  await button(page, "Review .cortex/config.toml").click();
  await expect(review).toContainText("An earlier version.");
  write(PROJECT_RULES);
  await button(review, "Approve rules").click();
  await expect(review.getByRole("alert")).toContainText("changed while you were reading it");
  await button(review, "Cancel").click();

  const digest = createHash("sha256").update(PROJECT_RULES).digest("hex");
  await button(page, "Review .cortex/config.toml").click();
  await expect(review).toContainText(digest);
  await audit("review");
  await button(review, "Approve rules").click();
  await dialogs.press("Cancel");
  await button(review, "Approve rules").click();
  const { detail } = await dialogs.press("Approve");
  expect(detail).toContain("npm test*");
  expect(detail).toContain(digest);
  await expect(answer).toContainText("It would go ahead.");

  await button(page, "Revoke .cortex/config.toml").click();
  await expect(answer).toContainText("You would be asked.");
});

test("names a file that cannot be read, and a managed policy", async ({ launch, sandbox }) => {
  sandbox.env.PLUGSEAL_ORG_POLICY_DIR = sandbox.write("managed", { "policy.json": "{ not json" });
  sandbox.write(sandbox.project, { ".cortex/permissions.toml": "[[allow\n" });
  sandbox.write(sandbox.home, { ".cortex/config.toml": '[permission]\ndoom_loop = "ask"\n' });
  const app = await launch("--workspace", sandbox.project);
  await app.show("Permissions");
  await expect(app.page.getByRole("alert").first()).toContainText(/denied.*permissions\.toml/);
  await expect(region(app, "Files")).toContainText("Installing plugins is restricted.");
  await expect(region(app, "Not enforced")).toContainText("doom_loop");
  await expect(await check(app, "ls")).toContainText("It would be refused.");
  await (await auditor(app))("unreadable");
});
