import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator } from "@playwright/test";
import { create as createTar } from "tar";
import { cortexFiles } from "../../electron/testing/cortex.ts";
import { outerPid } from "../../electron/testing/outer-pid.ts";
import { type App, button, expect, openTab, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { dragIn } from "../support/drag.ts";
import { cliJson, statuses } from "../support/packages.ts";
import { isRunning } from "../support/processes.ts";

const TALLY = {
  top: `permissions = [{ read_file = { paths = ["~/**"] } }, { network = { domains = ["example.com"] } }]`,
  tables: `
[[commands]]
name = "echo"
description = "Shows what it was given"
args = [{ name = "word", description = "Any word", required = true }]

[[commands]]
name = "spin"
description = "Never ends"

[[tools]]
name = "add"
description = "Adds to the tally"
[tools.input_schema]
type = "object"
additionalProperties = false
required = ["amount"]
properties = { amount = { type = "integer", description = "How much" } }

[[hooks]]
hook_type = "tool_execute_before"
pattern = "deploy*"

[[hooks]]
hook_type = "focus_change"

[config.limit]
description = "The highest tally"
type = "number"
default = 10
validation = { min = 1, max = 100 }
`,
  // Answers with its whole request, between {"data": and }.
  wat: `(module
    (import "cortex" "read_input" (func $read (param i32 i32) (result i32)))
    (import "cortex" "set_result" (func $answer (param i32 i32) (result i32)))
    (memory (export "memory") 1)
    (data (i32.const 0) "{\\22data\\22:")
    (func (export "init") (export "shutdown") (export "hook_tool_execute_before")
      (export "hook_focus_change") (result i32) i32.const 0)
    (func (export "cmd_spin") (result i32) (loop (br 0)) i32.const 0)
    (func (export "cmd_echo") (export "tool_add") (result i32) (local $end i32)
      (local.set $end (i32.add (i32.const 8) (call $read (i32.const 8) (i32.const 60000))))
      (i32.store8 (local.get $end) (i32.const 125))
      (call $answer (i32.const 0) (i32.add (local.get $end) (i32.const 1)))))`,
};

const NATIVE = {
  id: "native",
  tables: `[[commands]]\nname = "spin"\ndescription = "Never ends"\nargs = [{ name = "file" }]\n`,
  node: `import { writeFileSync } from "node:fs";
    function spin([file]) {
      writeFileSync(file, String(process.pid));
      for (;;);
    }
    export default { protocol: 1, init() {}, shutdown() {}, commands: { spin }, tools: {}, hooks: {} };`,
};

async function enable({ details, dialogs }: App) {
  await button(details, "Enable").click();
  await dialogs.press("Enable");
}

async function resultOf(run: Locator) {
  await button(run, "Run").click();
  await expect(run.getByRole("status")).toHaveText("It answered.");
  const lines = await run.getByRole("group", { name: "Result" }).locator("code").allInnerTexts();
  return JSON.parse(lines.join("\n"));
}

/** Runs `spin`, and returns the id of its process. */
async function startSpinning(run: Locator, pidFile: string) {
  await run.getByRole("textbox", { name: "file" }).fill(pidFile);
  await button(run, "Run").click();
  const readPid = () => (existsSync(pidFile) ? Number(readFileSync(pidFile, "utf8")) : 0);
  await expect.poll(readPid, { intervals: [20] }).toBeGreaterThan(0);
  const pid = outerPid(readPid(), dirname(dirname(pidFile)));
  expect(isRunning(pid)).toBe(true);
  return pid;
}

test("a sandboxed plugin is reviewed from an archive, set up and run", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { details, preview } = app;
  const audit = await auditor(app);
  const archive = join(sandbox.root, "tally.tar.gz");
  sandbox.write("tally", await cortexFiles(TALLY));
  await createTar({ file: archive, cwd: sandbox.root, gzip: true }, ["tally"]);

  await (await dragIn(app.page, [archive]))();
  await expect(preview.getByText("Sandboxed", { exact: true })).toBeVisible();
  await expect(preview.getByRole("listitem").filter({ hasText: "Asks to" })).toHaveText([
    /read files: ~\/\*\* \(wide: files outside your workspace\)/,
    /use the network: example\.com\. /,
  ]);
  await audit("review");
  const contributions = await openTab(preview, "Contributions");
  const unfired = contributions.getByRole("listitem").filter({ hasText: "Never runs" });
  await expect(unfired).toContainText("focus_change");
  await audit("contributions");
  const { command_hash } = await cliJson(sandbox, "install", archive);
  await expect(await openTab(preview, "Integrity")).toContainText(command_hash);
  await button(preview, "Import").click();
  await expect(await openTab(details, "Run")).toContainText("cannot run");
  await enable(app);

  const settings = await openTab(details, "Settings");
  await settings.getByRole("textbox", { name: "limit" }).fill("101");
  await button(settings, "Save limit").click();
  await expect(settings.getByRole("alert")).toContainText("100");
  await audit("refused setting");
  await settings.getByRole("textbox", { name: "limit" }).fill("42");
  await button(settings, "Save limit").click();
  await expect(app.notifications).toContainText("Saved limit.");

  const run = await openTab(details, "Run");
  const choice = run.getByRole("combobox", { name: "Command or tool" });
  await run.getByRole("textbox", { name: "word" }).fill("<b>two words</b>");
  expect(await resultOf(run)).toMatchObject({
    input: ["<b>two words</b>"],
    context: { extra: { config: { limit: 42 } } },
  });
  await audit("answer");

  await choice.selectOption("Command: spin");
  await button(run, "Run").click();
  await expect(run.getByRole("alert")).toContainText("fuel");

  await choice.selectOption("Tool: add");
  await run.getByRole("textbox", { name: "amount" }).fill("many");
  await button(run, "Run").click();
  await expect(run.getByRole("alert")).toContainText("Tool arguments do not match schema");
  await audit("refused input");
  await run.getByRole("textbox", { name: "amount" }).fill("3");
  expect((await resultOf(run)).input).toEqual({ amount: 3 });
});

test("native code in .cortex/plugins waits for its dialog, and can be stopped", {
  tag: "@slow",
}, async ({ launch, sandbox }) => {
  sandbox.write(join(sandbox.project, ".cortex/plugins/native"), await cortexFiles(NATIVE));
  const app = await launch("--workspace", sandbox.project);
  const { details, dialogs } = app;
  const audit = await auditor(app);
  await app.show("Plugins");
  await app.row("native").click();
  await expect(details).toContainText(".cortex/plugins/native");
  await expect(details.getByText("Native code", { exact: true }).first()).toBeVisible();
  await expect(details.getByRole("listitem").first()).toContainText("Runs its own JavaScript");
  await audit("native review");
  await enable(app);

  const run = await openTab(details, "Run");
  const pidFile = join(sandbox.project, "pid");
  const ref = { kind: "plugin", id: "native" };
  await button(run, "Approve native code").click();
  const asked = await dialogs.press("Cancel");
  expect(asked).toMatchObject({ type: "question", defaultId: 0 });
  expect(asked.detail).toContain("native code, with the network");
  const invocation = { command: "spin", words: [pidFile] };
  const { value } = await app.call("runProgram", { ref, invocation });
  expect(value.ending.error.code).toBe("approval-required");
  expect(existsSync(pidFile)).toBe(false);
  await audit("unapproved");

  await button(run, "Approve native code").click();
  await dialogs.press("Approve");
  const pid = await startSpinning(run, pidFile);
  expect(await app.call("listSettings", ref)).toEqual({ ok: true, value: [] });
  await button(run, "Stop").click();
  await expect(run.getByRole("status")).toHaveText("You stopped it.");
  expect(isRunning(pid)).toBe(false);

  const abandoned = await startSpinning(run, join(sandbox.project, "second-pid"));
  await openTab(details, "Files");
  await expect.poll(() => isRunning(abandoned)).toBe(false);

  const last = await startSpinning(
    await openTab(details, "Run"),
    join(sandbox.project, "last-pid"),
  );
  await app.quit();
  await expect.poll(() => isRunning(last)).toBe(false);
});

test("a new plugin is packed, imported from its archive and run", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const { page, dialogs } = app;
  const audit = await auditor(app);
  const naming = page.getByRole("dialog", { name: "New skill or plugin" });
  const archive = join(sandbox.root, "greeter.tar.gz");
  const taken = sandbox.write("taken", { "notes.txt": "Mine." });

  await app.menu("New Skill or Plugin…");
  await naming.getByRole("textbox", { name: "Name" }).fill("taken");
  await naming.getByRole("textbox", { name: "Description" }).fill('Says "hello".');
  await naming.getByRole("radio", { name: "Cortex plugin" }).click();
  await button(naming, "Choose where").click();
  await dialogs.pick(sandbox.root);
  await expect(naming.getByRole("alert")).toContainText(taken);
  await audit("new");
  await naming.getByRole("textbox", { name: "Name" }).fill("greeter");
  await button(naming, "Choose where").click();
  await dialogs.pick(sandbox.root);
  await expect(app.notifications).toContainText(join(sandbox.root, "greeter"));

  await app.menu("Pack for Publishing…");
  await dialogs.pick(join(sandbox.root, "greeter"));
  await dialogs.save(archive);
  const packed = page.getByRole("dialog", { name: "Packed for publishing" });
  await expect(packed).toContainText("plugin.toml");
  await expect(packed).toContainText((await cliJson(sandbox, "review", archive)).digest);
  await audit("packed");
  await button(packed, "Done").click();

  await app.choose("file", archive);
  await expect(app.preview).toContainText('Says "hello".');
  await button(app.preview, "Import").click();
  await enable(app);
  const run = await openTab(app.details, "Run");
  await button(run, "Run").click();
  await expect(run.getByRole("status")).toHaveText("It answered.");
  expect(await statuses(sandbox)).toEqual({ greeter: "enabled" });
});
