import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type LoopbackRegistry, startRegistry } from "../../electron/testing/npm.ts";
import { type App, test as base, button, expect, openTab } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { dragIn } from "../support/drag.ts";
import { askGitHub, candidates } from "../support/github.ts";
import { REPOSITORY } from "../support/sandbox.ts";

const WORD_COUNT = join(REPOSITORY, "examples/codework/word-count.ts");
const HOUSE_STYLE = join(REPOSITORY, "examples/codework/house-style.ts");

const test = base.extend<{ registry: LoopbackRegistry }>({
  registry: async ({}, use) => {
    const registry = await startRegistry();
    await use(registry);
    await registry.stop();
  },
  sandbox: async ({ sandbox, registry }, use) => {
    Object.assign(sandbox.env, registry.env);
    await use(sandbox);
  },
});

async function enableWithCode({ details, dialogs }: App) {
  await details.getByRole("checkbox", { name: "Approve the native code" }).check();
  await button(details, "Enable").click();
  expect((await dialogs.press("Enable")).detail).toContain("native code, with the network");
  await button(details, "Disable").waitFor();
}

test("CodeWork plugins come from a file, the settings and npm, and their tools run", {
  tag: "@slow",
}, async ({ launch, sandbox, registry }) => {
  const plugin = { version: "1.0.0", main: "index.ts", keywords: ["codework-plugin"] };
  const files = { "index.ts": `import "pad";\n${readFileSync(WORD_COUNT, "utf8")}` };
  const pad = registry.publish({ name: "pad", version: "1.2.3" }, { "index.js": "" });
  registry.publish({ ...plugin, name: "counter", dependencies: { pad: "^1" } }, files);
  registry.publish({ ...plugin, name: "tally", dependencies: { pad: "^1" } }, files);
  sandbox.write(sandbox.project, {
    "notes.txt": "a few short words",
    ".codework/settings.jsonc": `// Ours.
      { "plugins": ["counter@^1", { "package": "counter", "options": { "minLength": 4 } }] }`,
  });
  const settings = () => readFileSync(join(sandbox.project, ".codework/settings.jsonc"), "utf8");
  const app = await launch("--workspace", sandbox.project);
  const { page, details, preview, dialogs } = app;
  const audit = await auditor(app);

  await test.step("a declared plugin is fetched only when asked", async () => {
    await app.show("Plugins");
    await expect(details).toContainText("Declared, and not fetched yet");
    expect(registry.requests).toEqual([]);
    await button(details, "Fetch for review").click();
    const pinned = preview.getByRole("region", { name: "Pinned dependencies" });
    await expect(pinned).toContainText(`pad@1.2.3node_modules/pad${pad.dist.integrity}`);
    await expect(preview).toContainText('With the options {"minLength":4}');
    await button(preview, "Import").click();
    await enableWithCode(app);
  });

  await test.step("its tool runs with the declared options", async () => {
    const run = await openTab(details, "Run");
    await button(run, "Show what it adds").click();
    await run.getByRole("textbox", { name: "path" }).fill("notes.txt");
    await button(run, "Run").click();
    await expect(run.getByRole("group", { name: "Result" })).toContainText(/"words": ?2/);
    await audit("a module's tool");
  });

  await test.step("a script is chosen or dropped, and imported or declared", async () => {
    await button(page, "Import file").click();
    const { filters } = await dialogs.pick(WORD_COUNT);
    expect(filters?.[0]?.extensions).toContain("ts");
    await button(preview, "Import").click();
    await expect(app.row("word-count")).toContainText("Disabled");
    await (await dragIn(page, [HOUSE_STYLE]))();
    await button(preview, "Add to settings").waitFor();
    await button(preview, "Add to settings").click();
    await expect(details).toContainText("Its files stay where they are");
    await enableWithCode(app);
    expect(settings()).toMatch(/^\/\/ Ours\..*house-style\.ts/s);
  });

  await test.step("an npm spec is scanned in Discover", async () => {
    await askGitHub(app, "npm:tally@^1");
    await expect(candidates(app)).toHaveCount(1);
    await candidates(app).click();
    await button(preview, "Add to settings").click();
    await expect(app.row("tally")).toContainText("Disabled");
    expect(settings()).toContain('"tally@^1"');
  });
});
