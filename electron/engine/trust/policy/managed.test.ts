import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { MINIMAL } from "../../../testing/plugin.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { open, refusal, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { importAll } from "../../api/import-all.ts";
import { openLocal } from "../../sources/local.ts";
import { readManagedPolicy } from "./managed.ts";

afterEach(() => vi.unstubAllEnvs());

function manage(json?: string, variable = "PLUGSEAL_ORG_POLICY_DIR") {
  const folder = packageFolder("policy", json === undefined ? {} : { "policy.json": json });
  vi.stubEnv(variable, folder);
  return folder;
}

test.each([
  [undefined, "allowed", "allowed"],
  ['{"plugin_install":null,"other":1}', "allowed", "allowed"],
  ['\ufeff{"plugin_install":" Optional ","fast_mode":false}', "allowed", "restricted"],
  ['{"plugin_install":"require_accept_command"}', "restricted", "allowed"],
  ['{"plugin_install":"whatever"}', "restricted", "allowed"],
  ['{"fast_mode":1}', "restricted", "restricted"],
  ["{", "restricted", "restricted"],
  ["[]", "restricted", "restricted"],
])("%j", (json, pluginInstall, fastMode) => {
  manage(json, "CORTEX_ORG_POLICY_DIR");
  expect(readManagedPolicy()).toMatchObject({ pluginInstall, fastMode });
});

test("a dangling link restricts both", () => {
  symlinkSync("nowhere", join(manage(), "policy.json"));
  expect(readManagedPolicy()).toMatchObject({
    pluginInstall: "restricted",
    fastMode: "restricted",
  });
});

test("when restricted, a plugin is imported only with its digest", async () => {
  manage('{"plugin_install":false}');
  const workspace = scratchWorkspace();
  const folder = packageFolder("notes", { "plugin.json": JSON.stringify(MINIMAL) });
  const plugin = await open(folder);
  expect((await refusal(importPackage(workspace, plugin))).code).toBe("policy-restricted");
  const { failed } = await importAll(workspace, openLocal(folder), { strict: false });
  expect(failed).toMatchObject([{ error: { code: "policy-restricted" } }]);
  await importPackage(workspace, plugin, [plugin.snapshot.digest]);
  await importPackage(workspace, await open(skillFolder("tidy")));
});
