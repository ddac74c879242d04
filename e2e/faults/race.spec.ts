import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app.ts";
import { cliJson, install, skillText, statuses } from "../support/packages.ts";

const RACERS = 20;

test("twenty commands and the app, all at once, lose no update", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  const names = (prefix: string, length: number) =>
    Array.from({ length }, (_, index) => `${prefix}-${index}`);
  const write = (folder: string, name: string) =>
    sandbox.write(`${folder}/${name}`, { "SKILL.md": skillText(name) });
  const forApp = names("app", 4);
  const forCli = names("cli", RACERS);
  for (const name of forApp) {
    await install(sandbox, write("first", name));
  }
  await cliJson(sandbox, "link", "codex");
  await cliJson(sandbox, "lock");
  const sources = forCli.map((name) => write("racers", name));
  const rehearsal = ["import", join(sandbox.root, "racers"), "--all", "-C", sandbox.write("x", {})];
  const { imported } = await cliJson(sandbox, ...rehearsal);
  const digestOf = (name: string) => imported.find(({ id }: any) => id === name).digest;

  const commands = forCli.map((name, index) =>
    cliJson(sandbox, "install", sources[index]!, "--accept", digestOf(name)),
  );
  // The app's changes wait for the first commands, and so fall in the thick of the rest.
  const calls = forApp.map(async (id, index) => {
    await expect
      .poll(() => readdirSync(join(sandbox.project, ".codeagent/skills")).length, {
        intervals: [10],
        timeout: 40_000,
      })
      .toBeGreaterThan(forApp.length + index * 3);
    expect(await app.call("disable", { refs: [{ kind: "skill", id }] })).toMatchObject({
      ok: true,
    });
  });
  await Promise.all([...commands, ...calls]);

  expect(await statuses(sandbox)).toEqual({
    ...Object.fromEntries(forApp.map((name) => [name, "disabled"])),
    ...Object.fromEntries(forCli.map((name) => [name, "enabled"])),
  });
  expect(readdirSync(join(sandbox.project, ".agents/skills")).sort()).toEqual(forCli.toSorted());
  const { events } = await cliJson(sandbox, "audit", "--kind", "enabled", "--kind", "disabled");
  expect(events).toHaveLength(RACERS + 2 * forApp.length);
  await cliJson(sandbox, "verify");
  await expect(app.row("cli-0")).toContainText("Enabled");
});
