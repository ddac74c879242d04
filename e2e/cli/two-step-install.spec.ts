import { readdirSync } from "node:fs";
import { cortexFiles } from "../../electron/testing/cortex.ts";
import { expect, test } from "../support/sandbox.ts";

const TABLES = `
[[commands]]
name = "sum"
description = "Add"
[[hooks]]
hook_type = "ui_render"
`;

function answering(data: string) {
  const members = `commands: { sum: () => ({ data: "${data}" }) }, hooks: { hook_ui_render() {} }`;
  const node = `export default { protocol: 1, init() {}, shutdown() {}, tools: {}, ${members} };`;
  return cortexFiles({ tables: TABLES, node });
}

test("a native plugin is reviewed, imported, enabled, trusted and updated", async ({ sandbox }) => {
  const { cli } = sandbox;
  const source = sandbox.write("tally", await answering("one"));
  const sandboxed = sandbox.write("other", await cortexFiles({ id: "other" }));
  const run = () => cli("plugin", "run", "tally", "sum");

  const { json: review } = await cli("plugin", "add", source, "--json");
  const pin = ["--accept-command", review.command_hash];
  expect(review).toMatchObject({ commands: [{ name: "sum" }], hooks: ["ui.render"], tools: [] });
  expect([...readdirSync(sandbox.home), ...readdirSync(sandbox.project)]).toEqual([".git"]);
  expect((await cli("review", source)).stdout).toMatch(/Native code.*Nothing fires this type/s);
  expect((await cli("review", sandboxed)).stdout).toMatch(
    /1 memory of 256 pages.*10,000,000 units of fuel.*10 instances/,
  );

  const wrong = "0".repeat(64);
  expect(await cli("install", source, "--accept-command", wrong)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Command hash mismatch."),
  });
  expect(readdirSync(sandbox.project)).toEqual([".git"]);
  expect((await cli("audit", "--json")).json.events).toMatchObject([
    { kind: "refused", detail: { acceptedHash: wrong, hash: review.command_hash } },
  ]);

  const imported = await cli("plugin", "add", source, ...pin, "--version", "0.2.0");
  const [, enabling = ""] = /Enable it: plugseal (.*)/.exec(imported.stdout) ?? [];
  expect((await cli("plugin", "trust", "tally", "--yes")).code).toBe(1);
  expect((await cli(...enabling.split(" "))).stdout).toContain("plugseal trust plugin:tally --yes");
  expect((await run()).code).toBe(1);
  expect((await cli("trust", "tally")).code).toBe(1);
  expect((await cli("trust", "tally", "--yes")).stdout).toContain("Confined: ");
  expect((await run()).stdout).toBe("one\n");

  // The command hash is still the same, so it cannot vouch for the new code.
  sandbox.write("tally", await answering("two"));
  const { json: updated } = await cli(
    "plugin",
    "update",
    "tally",
    ...pin,
    "--trust-code",
    "--json",
  );
  expect(updated.extensions).toMatchObject([{ status: "disabled" }]);
  expect((await run()).code).toBe(1);

  const accept = ["--accept", updated.extensions[0].digest, "--trust-code"];
  expect((await cli("install", source, ...pin, ...accept)).stderr).toContain("use --force");
  expect((await cli("install", source, ...pin, ...accept, "-f")).stdout).toContain("in the trash");
  expect((await run()).stdout).toBe("two\n");

  expect((await cli("plugin", "help")).stdout.match(/^Usage:/gm)).toHaveLength(1);
  expect(await cli("plugin", "enable", "--reviewed-by", wrong, "--accept", wrong)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`plugseal enable --reviewed-by ${wrong}`),
  });
  expect((await cli("plugin", "help", "nothing")).code).toBe(2);
  expect((await cli("plugins", "uninstall", "tally", "-y")).code).toBe(0);
  expect((await cli("plugin", "--json")).json.extensions).toEqual([]);
});
