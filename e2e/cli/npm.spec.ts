import { startRegistry } from "../../electron/testing/npm.ts";
import { skillText } from "../support/packages.ts";
import { expect, test } from "../support/sandbox.ts";

test("review, install and update from npm, then import with no registry", async ({ sandbox }) => {
  const { cli, env, write } = sandbox;
  const registry = await startRegistry();
  const publish = (version: string) =>
    registry.publish({ name: "kit", version }, { "SKILL.md": skillText("kit", "A kit.", version) });
  Object.assign(env, registry.env);
  try {
    publish("1.0.0");
    const { digest } = (await cli("review", "npm:kit", "--json")).json;
    expect((await cli("install", "npm:kit", "--accept", digest)).code).toBe(0);
    publish("1.1.0");
    const [{ latestDigest }] = (await cli("outdated", "--json")).json.extensions;
    expect((await cli("update", "kit", "--accept", latestDigest)).code).toBe(0);
    const { origin } = (await cli("show", "kit", "--json")).json;
    expect(origin).toMatchObject({ wanted: "latest", version: "1.1.0" });
  } finally {
    await registry.stop();
  }
  expect((await cli("import", "npm:kit@1.0.0", "-C", write("second", {}))).code).toBe(0);
});
